/* What the methods of this folder share. Each judges its schedules with time_schedule(). */
#ifndef TRANSFORMS_SCHEDULE_PROBLEM_H
#define TRANSFORMS_SCHEDULE_PROBLEM_H

#include "transforms/schedule/schedule.h"

struct problem {
  struct arena *arena;
  const struct task_graph *graph;
  struct platform platform; /* without the processors that no schedule could use */
  /* By task, what no schedule can undercut: its cost, its start, and the time after its end. */
  double *least, *head, *tail;
  double lower_bound;
  bool is_integral; /* every cost is a whole number, and so is every makespan */
  double *free_at;  /* time_schedule()'s, by processor */
};

/* problem.c */
struct problem make_problem(struct arena *arena, const struct task_graph *graph,
                            struct platform platform);
struct schedule new_schedule(const struct problem *problem);
void copy_schedule(const struct problem *problem, struct schedule *target,
                   const struct schedule *source);
/* Starts each task as early as the order and the processors allow. Gives up, with an infinite
 * makespan, as soon as that must exceed `limit`. */
void time_schedule(const struct problem *problem, struct schedule *schedule, double limit);
/* Puts the tasks in the order of their keys, as far as the edges allow, and times them. */
void order_by(const struct problem *problem, struct schedule *schedule, const double *keys);
/* The same by the middles of the times that the schedule holds, which then can only get earlier. */
void order_by_times(const struct problem *problem, struct schedule *schedule);
bool is_proved(const struct problem *problem, const struct schedule *schedule);

/* list.c */
struct schedule serial_schedule(const struct problem *problem);
struct schedule list_schedule(const struct problem *problem);

/* search.c; returns the best schedule that it meets. */
struct schedule search_schedules(const struct problem *problem, const struct schedule *starts,
                                 size_t count);

/* program.c; may improve the schedule, and raise the problem's bound. */
void solve_program(struct problem *problem, struct schedule *schedule);

#endif
