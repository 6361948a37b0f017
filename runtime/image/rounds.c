/* Rounds of a loop. */
#include <weft/stage.h>

bool weft_execute_round(struct weft_run *run, int32_t loop) {
  (void)loop;
  return weft_execute(run);
}

void weft_end_rounds(struct weft_run *run, int32_t loop) {
  (void)run;
  (void)loop;
}
