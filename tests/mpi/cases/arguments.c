/* Values that only a run knows, a struct, arrays on the stack and on the heap, and strings.
 * away: 3 */
#include "tests/networks/cases/common.h"

struct line {
  double slope;
  const char *label;
  const short *bumps;
  int length;
};

#pragma weft process
static void slice(weft_channel *out, const int *numbers, int first, int count) { /* moves */
  for (int i = first; i < first + count; i++)
    put(out, numbers[i]);
}

#pragma weft process
static void shape(weft_channel *in, weft_channel *out, struct line line) { /* moves */
  for (int value, i = 0; get(in, &value); i++)
    put(out, (int)(value * line.slope) + line.bumps[i % line.length] + (int)strlen(line.label));
}

#pragma weft process
static void spell(weft_channel *in, weft_channel *out, const char *word, /* moves */
                  const struct line *line) {
  for (const char *letter = word; *letter; letter++)
    put(out, *letter + line->label[0] + line->bumps[-1]);
  for (int value; get(in, &value);)
    put(out, value);
}

int main(void) {
  const int count = at_run_time(300000);
  int *const numbers = malloc(300000 * sizeof *numbers);
  for (int i = 0; i < 300000; i++)
    numbers[i] = i % 1000 * 7;
  short bumps[] = {3, -1, 4, -1, 5};
  char word[16];
  snprintf(word, sizeof word, "w%d", count);
  const struct line line = {1.5, "literal", bumps + 1, 4};
#pragma weft network
  {
    weft_channel *a = weft_open("a", 4096), *b = weft_open("b", 1000), *c = weft_open("c", 0);
    slice(a, numbers, count / 3, count / 2);
    shape(a, b, line);
    spell(b, c, word, &line);
    print_sum(c);
  }
  free(numbers);
  return 0;
}
