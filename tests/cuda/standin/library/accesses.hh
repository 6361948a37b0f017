/* Checks each access of a kernel, through the hooks of standin/hooks.cuh. */
#ifndef STANDIN_ACCESSES_HH
#define STANDIN_ACCESSES_HH

namespace standin {

/* Comes before a kernel runs, once `running` describes it. */
void prepare_checks();

} // namespace standin

#endif
