#include "runtime/tasks/profile.h"

#include "runtime/tasks/safe_file.h"

#include <errno.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

struct piece_record {
  const char *name;
  atomic_ullong measured, estimated; /* nanoseconds, in all runs */
};

/* The names are copies, which lie after the pieces, since their shared object may be unloaded. */
struct record {
  const char *name, *key;
  atomic_ullong runs;
  _Atomic(struct record *) next;
  int piece_count;
  struct piece_record pieces[];
};

static _Atomic(struct record *) records; /* in the order of first arrival */
static pid_t first_process;

/* ---- Recording ---- */

static const char *copy_name(char **place, const char *name) {
  const char *const copy = *place;
  *place = stpcpy(*place, name) + 1;
  return copy;
}

static struct record *make_record(const char *name, const struct weft_graph *graph) {
  const size_t head = sizeof(struct record) + graph->piece_count * sizeof(struct piece_record);
  size_t size = head + strlen(name) + 1 + strlen(graph->profile_key) + 1;
  for (int piece = 0; piece < graph->piece_count; piece++)
    size += strlen(graph->pieces[piece].name) + 1;
  struct record *const record = calloc(1, size);
  if (!record)
    return NULL;
  char *names = (char *)record + head;
  record->name = copy_name(&names, name);
  record->key = copy_name(&names, graph->profile_key);
  record->piece_count = graph->piece_count;
  for (int piece = 0; piece < graph->piece_count; piece++)
    record->pieces[piece].name = copy_name(&names, graph->pieces[piece].name);
  return record;
}

/* The record at `link`. If there is none, one is made, unless another thread is first. */
static struct record *record_at(_Atomic(struct record *) *link, const char *name,
                                const struct weft_graph *graph) {
  struct record *known = atomic_load(link);
  if (known)
    return known;
  struct record *const made = make_record(name, graph);
  if (atomic_compare_exchange_strong(link, &known, made))
    return made;
  free(made);
  return known;
}

static struct record *find_record(const char *name, const struct weft_graph *graph) {
  struct record *record = record_at(&records, name, graph);
  while (record && (record->piece_count != graph->piece_count || strcmp(record->name, name) != 0 ||
                    strcmp(record->key, graph->profile_key) != 0))
    record = record_at(&record->next, name, graph);
  return record;
}

static void add_without_wrapping(atomic_ullong *sum, unsigned long long term) {
  unsigned long long known = atomic_load(sum);
  while (
      !atomic_compare_exchange_weak(sum, &known, known + term < known ? ULLONG_MAX : known + term))
    continue;
}

void weft_add_to_profile(const char *region, const struct weft_execution *execution) {
  struct record *const record = find_record(region, execution->graph);
  if (!record)
    return;
  for (int piece = 0; piece < record->piece_count; piece++) {
    long long measured = 0;
    for (long thread = 0; thread < execution->thread_count; thread++)
      measured += execution->nanoseconds[thread * record->piece_count + piece];
    add_without_wrapping(&record->pieces[piece].measured, measured);
    add_without_wrapping(&record->pieces[piece].estimated,
                         weft_greatest(execution->loads[piece].picoseconds, 0) / 1000);
  }
  record->runs++;
}

/* ---- JSON ---- */

/* The bytes of the UTF-8 character that starts with a byte above ASCII; 0 if it is not valid. */
static int character_length(const unsigned char *text) {
  static const uint32_t least[] = {[2] = 0x80, [3] = 0x800, [4] = 0x10000};
  if (*text < 0xc0 || *text >= 0xf8)
    return 0;
  const int length = 2 + (*text >= 0xe0) + (*text >= 0xf0);
  uint32_t code = *text & 0x7f >> length;
  for (int index = 1; index < length; index++) {
    if ((text[index] & 0xc0) != 0x80)
      return 0;
    code = code << 6 | (text[index] & 0x3f);
  }
  const bool is_surrogate = code >= 0xd800 && code <= 0xdfff;
  return code >= least[length] && code <= 0x10ffff && !is_surrogate ? length : 0;
}

/* Bytes that are not UTF-8 are taken for Latin-1. */
static void print_string(FILE *file, const char *string) {
  fputc('"', file);
  for (const unsigned char *text = (const unsigned char *)string; *text;) {
    const int length = *text >= 0x80 ? character_length(text) : *text >= ' ';
    if (*text == '"' || *text == '\\')
      fputc('\\', file);
    if (length)
      fwrite(text, 1, length, file);
    else
      fprintf(file, "\\u%04x", *text);
    text += length ? length : 1;
  }
  fputc('"', file);
}

/* From integers, since the locale may have a decimal comma. */
static void print_microseconds(FILE *file, const char *field, unsigned long long nanoseconds) {
  fprintf(file, ", \"%s\": %llu.%03llu", field, nanoseconds / 1000, nanoseconds % 1000);
}

static void print_record(FILE *file, const struct record *record) {
  const unsigned long long runs = record->runs, divisor = runs ? runs : 1;
  fputs("\n  {\"name\": ", file);
  print_string(file, record->name);
  fputs(", \"key\": ", file);
  print_string(file, record->key);
  fprintf(file, ", \"runs\": %llu, \"tasks\": [", runs);
  for (int piece = 0; piece < record->piece_count; piece++) {
    fprintf(file, "%s\n    {\"name\": ", piece ? "," : "");
    print_string(file, record->pieces[piece].name);
    print_microseconds(file, "microseconds", record->pieces[piece].measured / divisor);
    print_microseconds(file, "estimate", record->pieces[piece].estimated / divisor);
    fputc('}', file);
  }
  fputs("]}", file);
}

static void print_profile(FILE *file) {
  fputs("{\"version\": 1, \"regions\": [", file);
  for (const struct record *record = records; record; record = record->next) {
    if (record != records)
      fputc(',', file);
    print_record(file, record);
  }
  fputs("]}\n", file);
}

/* ---- The life of the process ---- */

__attribute__((constructor)) static void note_first_process(void) {
  first_process = getpid();
}

/* A destructor runs after the program's own exit handlers, which may reach regions too. */
__attribute__((destructor)) static void write_profile(void) {
  if (!records || getpid() != first_process)
    return;
  const char *const setting = secure_getenv("WEFT_PROFILE");
  const char *const path = setting && *setting ? setting : "weft-profile.json";
  if (!weft_write_safely(path, print_profile))
    fprintf(stderr, "weft: warning: cannot write the profile %s: %s\n", path, strerror(errno));
}
