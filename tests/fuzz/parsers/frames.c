/* A file of PGM or PNG frames. Each frame that is read comes back the same through PGM, and a small
 * file takes little memory, which libFuzzer watches. */
#include "runtime/freia/frames/frame.h"
#include "tests/fuzz/parsers/fuzzer.h"

#include <sys/mman.h>

/* A regular file, since the readers ask for its length. */
static FILE *empty_file(void) {
  FILE *file = fdopen(memfd_create("frames", 0), "w+");
  REQUIRE(file);
  return file;
}

static void check_round_trip(struct area frame) {
  FILE *file = empty_file();
  weft_swap_frame_bytes(frame);
  REQUIRE(weft_write_pgm(file, "copy", frame) && fseek(file, 0, SEEK_SET) == 0);
  weft_swap_frame_bytes(frame);
  struct area copy;
  REQUIRE(weft_read_frame(file, "copy", &copy) && weft_frames_ended(file));
  REQUIRE(copy.width == frame.width && copy.height == frame.height && copy.bpp == frame.bpp);
  REQUIRE(memcmp(copy.corner, frame.corner, frame.stride * frame.height) == 0);
  weft_free_frame(&copy);
  fclose(file);
}

int LLVMFuzzerTestOneInput(const char *bytes, size_t size) {
  FILE *file = empty_file();
  REQUIRE(fwrite(bytes, 1, size, file) == size && fseek(file, 0, SEEK_SET) == 0);
  struct area frame = {0};
  while (!weft_frames_ended(file) && weft_read_frame(file, "frames", &frame)) {
    check_round_trip(frame);
    weft_free_frame(&frame);
  }
  REQUIRE(!frame.corner);
  fclose(file);
  return KEEP;
}
