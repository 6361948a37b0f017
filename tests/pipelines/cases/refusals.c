/* Loops that must stay as they are. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#pragma GCC diagnostic ignored "-Wunknown-pragmas"

static void feedback(void) {
  int gain = 1, value;
#pragma weft pipeline
  for (int i = 0; i < 50; i++) { /* refused: 'gain' is written on line 15, and the next */
    value = i * gain;
#pragma weft stage
    printf("%d\n", value);
    gain = value % 7 + 1;
  }
}

static int next_number(void) {
  static int count;
  return count++;
}

static void replicated_state(void) {
#pragma weft pipeline
  for (int i = 0; i < 50; i++) { /* refused: 'stage1' cannot be replicated: 'count' */
#pragma weft stage replicate(2)
    const int number = next_number();
#pragma weft stage
    printf("%d\n", number);
  }
}

static void two_printers(void) {
#pragma weft pipeline
  for (int i = 0; i < 50; i++) { /* refused: 'stdout' is used on line */
    const int square = i * i;
    printf("%d: ", i);
#pragma weft stage
    printf("%d\n", square);
  }
}

static void two_dice(void) {
#pragma weft pipeline
  for (int i = 0; i < 50; i++) { /* refused: 'rand()' */
    const int first = rand() % 6;
#pragma weft stage
    printf("%d\n", first + rand() % 6);
  }
}

/* A short line leaves in the buffer what the second stage made of a longer one. */
static void stale_bytes(void) {
  char line[100] = "";
#pragma weft pipeline
  while (fgets(line, sizeof line, stdin)) { /* refused: 'line' is written */
#pragma weft stage
    fflush(stdin);
#pragma weft stage
    line[20] = (char)(line[20] / 2 + 1);
    printf("%d\n", line[20]);
  }
}

static void partly_written(void) {
  int marks[8] = {0};
#pragma weft pipeline
  for (int i = 0; i < 50; i++) { /* refused: 'marks' may be read after the loop */
#pragma weft stage replicate(2)
    marks[i * i % 8] = i;
  }
  printf("%d %d\n", marks[1], marks[4]);
}

static void neighbours(void) {
  int chain[51] = {1};
#pragma weft pipeline
  for (int i = 0; i < 50; i++) { /* refused: 'chain' */
    const int link = chain[i] * 3 % 11;
#pragma weft stage
    chain[i + 1] = link;
    printf("%d\n", link);
  }
}

static void kept_block(void) {
  int *previous = calloc(1, sizeof *previous);
#pragma weft pipeline
  for (int i = 0; i < 50; i++) { /* refused: the block of line */
    int *block = malloc(sizeof *block);
    *block = *previous + i;
    free(previous);
    previous = block;
#pragma weft stage
    *block %= 5;
  }
  printf("%d\n", *previous);
  free(previous);
}

static void through_a_file(void) {
#pragma weft pipeline
  for (int i = 0; i < 5; i++) { /* refused: the file system */
    FILE *in = i ? fopen("note.txt", "r") : NULL;
    const int letter = in ? getc(in) : 'a';
    if (in)
      fclose(in);
    FILE *probe = fopen("note.txt", "r");
    if (probe)
      fclose(probe);
#pragma weft stage
    FILE *out = fopen("note.txt", "w");
    putc(letter + 1, out);
    fclose(out);
    putchar(letter);
  }
}

static void unseen(void) {
#pragma weft pipeline
  for (int i = 0; i < 5; i++) { /* refused: cannot see what 'setenv' does */
    setenv("LOOM", i % 2 ? "odd" : "even", 1);
#pragma weft stage
    puts(getenv("LOOM"));
  }
}

static void one_stage(void) {
#pragma weft pipeline
  for (int i = 0; i < 5; i++) { /* refused: it needs a second '#pragma weft stage' */
    printf("%d\n", i);
  }
}

static void same_stream(FILE *log) {
#pragma weft pipeline
  for (int i = 0; i < 50; i++) { /* falls back: overlap */
    fprintf(log, "%d: ", i);
#pragma weft stage
    printf("%d\n", i * i);
  }
}

static void overaligned(void) {
#pragma weft pipeline
  for (int i = 0; i < 50; i++) { /* refused: 'lanes' may be aligned to more than its size */
    _Alignas(256) int lanes[4] = {i};
#pragma weft stage
    printf("%d %d\n", lanes[0], (int)((size_t)lanes % 256));
  }
}

/* The step cannot open the next iteration, since a later stage may skip it. */
static void skipped_step(void) {
  int i = 0, tries = 0;
#pragma weft pipeline
  while (i < 50) { /* refused: 'i' is written */
    const int square = i * i;
#pragma weft stage
    if (++tries % 3 == 0)
      continue;
    printf("%d %d\n", square, tries);
    i++;
  }
}

/* One replica would read the block that the other is still writing. */
static void replicas_in_a_chain(void) {
  struct link {
    struct link *older;
    int value;
  } *latest = calloc(1, sizeof *latest);
#pragma weft pipeline
  for (int i = 0; i < 50; i++) { /* refused: cannot be replicated: the block of line */
    struct link *older = latest, *link = malloc(sizeof *link);
    link->older = older;
    latest = link;
#pragma weft stage replicate(2)
    link->value = (older->value * 3 + i) % 101;
#pragma weft stage
    printf("%d\n", link->value);
  }
  while (latest) {
    struct link *older = latest->older;
    free(latest);
    latest = older;
  }
}

/* The data decide where the search stops, and so which entry is written. */
static void marked_where_a_search_stops(void) {
  int marks[8] = {0};
#pragma weft pipeline
  for (int i = 0; i < 50; i++) { /* refused: 'marks' */
#pragma weft stage replicate(2)
    int root = 0;
    for (;; root++)
      if (root * root >= i)
        break;
    marks[root] = i;
#pragma weft stage
    for (int k = 0; k < 8; k++)
      printf("%d\n", marks[k]);
  }
}

/* Which entry is written depends on a variable that the loop changes. */
static void marked_at_a_moving_slot(void) {
  int marks[8] = {0}, slot = 0;
#pragma weft pipeline
  for (int i = 0; i < 50; i++) { /* refused: 'marks' */
    slot = (slot * 5 + 1) % 8;
#pragma weft stage replicate(2)
    marks[slot] = i;
#pragma weft stage
    for (int k = 0; k < 8; k++)
      printf("%d\n", marks[k]);
  }
}

/* The index wraps, so the iterations do not each have an element of their own. */
static void ring(void) {
  int slots[256] = {0};
#pragma weft pipeline
  for (int i = 0; i < 600; i++) { /* refused: 'slots' is written */
    const int old = slots[(unsigned char)i];
#pragma weft stage
    slots[(unsigned char)i] = old + i;
    printf("%d\n", old);
  }
}

static void status_that_is_read(void) {
  unsigned status = 0;
#pragma weft pipeline
  for (int i = 0; i < 20; i++) { /* refused: 'status' is written */
    status |= i == 15;
#pragma weft stage
    status |= status << 1;
  }
  printf("%x\n", status);
}

/* A scan that fails leaves what the second stage has made of the last number. */
static void failed_scan(void) {
  int number = 0;
#pragma weft pipeline
  for (int i = 0; i < 50; i++) { /* refused: 'number' is written */
    sscanf(i % 3 ? "none" : "7", "%d", &number);
    const int square = number * number;
#pragma weft stage
    printf("%d\n", square);
    number++;
  }
}

static void split_behind_its_reader(void) {
  char words[] = "a b c d e f g h";
#pragma weft pipeline
  for (int i = 1; i < 8; i++) { /* refused: 'words' is written */
    const int blank = (unsigned char)words[i];
#pragma weft stage
    printf("%d %s\n", blank, strtok(i == 1 ? words : NULL, " "));
  }
}

int main(void) {
  overaligned();
  feedback();
  replicated_state();
  two_printers();
  two_dice();
  stale_bytes();
  partly_written();
  neighbours();
  kept_block();
  through_a_file();
  unseen();
  one_stage();
  skipped_step();
  replicas_in_a_chain();
  marked_where_a_search_stops();
  marked_at_a_moving_slot();
  ring();
  status_that_is_read();
  failed_scan();
  split_behind_its_reader();
  same_stream(stdout);
  return 0;
}
