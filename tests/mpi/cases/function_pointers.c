/* Each rank has the code at another address.
 * away: 3 */
#include "tests/networks/cases/common.h"

typedef int operation(int);

struct step {
  operation *apply;
  const char *name;
};

static int bias;
static operation *last;

static int twice(int value) {
  return 2 * value;
}

static int biased(int value) {
  return value + bias;
}

#pragma weft process
static void map(weft_channel *in, weft_channel *out, operation *apply) { /* moves */
  for (int value; get(in, &value);)
    put(out, last(apply(value)) + (apply == twice));
}

#pragma weft process
static void map_all(weft_channel *in, weft_channel *out, const struct step *steps, /* moves */
                    int count) {
  for (int value; get(in, &value); put(out, value))
    for (int i = 0; i < count; i++)
      value = steps[i].apply(value) + steps[i].name[1];
}

int main(void) {
  const struct step steps[] = {{biased, "biased"}, {twice, "twice"}, {biased, "again"}};
  bias = at_run_time(5);
  last = bias ? biased : twice;
#pragma weft network
  {
    weft_channel *a = weft_open("a", 64), *b = weft_open("b", 64), *c = weft_open("c", 64);
    count_to(a, 200);
    map(a, b, bias ? twice : biased);
    map_all(b, c, steps, 3);
    print_sum(c);
  }
  return 0;
}
