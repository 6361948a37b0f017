/* The program that test_cli_verify.py verifies. Its arguments are actions, done in order. The three
 * steps are in other files, which the test makes stale: they call fault() where their regions
 * have a constant. */
#include <freia.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

void cap_outer(freia_data2d *out, freia_data2d *in); /* to at most 200 */
void cap_inner(freia_data2d *out, freia_data2d *in); /* the same */
void lift(freia_data2d *out, freia_data2d *in);      /* to at least 10 */
int fault(const char *step);

/* 1 if $FAULTS names the step. */
int fault(const char *step) {
  const char *faults = getenv("FAULTS");
  return faults && strstr(faults, step);
}

static void run_steps(freia_data2d *image) {
  cap_outer(image, image);
  cap_inner(image, image);
  lift(image, image);
}

/* 200, or 199 in the original code of a faulty cap. */
static int capped(void) {
  freia_data2d *image = freia_common_create_data(8, 4, 4);
  freia_common_set(image, 0, 0, 255);
  run_steps(image);
  const int pixel = freia_common_get(image, 0, 0);
  freia_common_destruct_data(image);
  return pixel;
}

static void pass_frames(void) {
  freia_dataio input, output;
  if (freia_common_open_input(&input, 0) != FREIA_OK ||
      freia_common_open_output(&output, 2, input.framewidth, input.frameheight, input.framebpp) !=
          FREIA_OK)
    exit(3);
  freia_data2d *image =
      freia_common_create_data(input.framebpp, input.framewidth, input.frameheight);
  while (freia_common_rx_image(image, &input) == FREIA_OK) {
    run_steps(image);
    freia_common_tx_image(image, &output);
  }
  freia_common_destruct_data(image);
}

static void send_blanks(int width, int count) {
  freia_dataio output;
  freia_data2d *image = freia_common_create_data(8, width, 1);
  freia_common_open_output(&output, 2, width, 1, 8);
  while (count-- > 0)
    freia_common_tx_image(image, &output);
  freia_common_destruct_data(image);
}

static void fall_back(void) {
  freia_data2d *small = freia_common_create_data(8, 2, 2),
               *large = freia_common_create_data(8, 3, 3);
  lift(small, large);
  freia_common_destruct_data(small);
  freia_common_destruct_data(large);
}

static void act(const char *action) {
  if (strcmp(action, "print") == 0)
    printf("%d\n", capped());
  else if (strcmp(action, "frames") == 0)
    pass_frames();
  else if (strcmp(action, "vary-count") == 0)
    send_blanks(1, 2 * (capped() - 199));
  else if (strcmp(action, "vary-width") == 0)
    send_blanks(capped(), 1);
  else if (strcmp(action, "fall-back") == 0)
    fall_back();
  else if (strcmp(action, "die") == 0)
    raise(SIGKILL);
  else if (strcmp(action, "_exit") == 0)
    _exit(0);
  else if (strcmp(action, "fork") == 0 && fork() > 0)
    _exit(wait(NULL) < 0);
}

int main(int count, char **arguments) {
  for (int index = 1; index < count; index++)
    act(arguments[index]);
  return 0;
}
