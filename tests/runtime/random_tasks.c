/* Random task graphs against a sequential oracle. The pieces share plain memory, so that
 * ThreadSanitizer sees any edge that is not kept. */
#include "tests/runtime/tasks_support.h"

#include <errno.h>
#include <limits.h>
#include <pthread.h>
#include <sys/wait.h>
#include <unistd.h>

enum { TASKS = 80, PIECES = 12, LANES = 5, TRIPS = 3000 };

struct part {
  bool has_begun;
  long first, end;
  uint64_t sum;
};

struct results {
  uint64_t cells[PIECES][TRIPS], sums[PIECES];
};

/* Tasks without pieces make the graphs large. */
struct program {
  struct weft_graph graph;
  struct weft_task tasks[TASKS];
  struct weft_numbers lanes[LANES];
  struct weft_load loads[PIECES];
  int task_pieces[TASKS][PIECES], followers[TASKS][TASKS], lane_tasks[LANES][TASKS];
  int task_of[PIECES];
  bool precedes[TASKS][TASKS];
  int errno_period[PIECES]; /* 0 if the piece leaves errno alone */
  bool nests[PIECES];
  struct results results;
};

static void check_program(uint64_t seed, bool may_nest);

static uint64_t inputs_of(const struct program *program, int piece) {
  uint64_t inputs = piece;
  for (int other = 0; other < program->graph.piece_count; other++)
    if (program->precedes[program->task_of[other]][program->task_of[piece]])
      inputs = inputs * 31 + program->results.sums[other];
  return inputs;
}

static void run_piece(struct program *program, int piece, struct part *part, long first, long end) {
  CHECK((uintptr_t)part % 64 == 0 && first <= end);
  if (!part->has_begun) {
    CHECK(!part->sum && !((char *)part)[program->loads[piece].part_size - 1]);
    *part = (struct part){true, first, first, 0};
    if (program->nests[piece] && first == 0)
      check_program(piece, false);
  }
  CHECK(part->end == first);
  part->end = end;
  ((char *)part)[program->loads[piece].part_size - 1] = 1;
  const uint64_t inputs = inputs_of(program, piece);
  const bool is_fused = piece > 0 && program->task_of[piece - 1] == program->task_of[piece];
  const int period = program->errno_period[piece];
  for (long trip = first; trip < end; trip++) {
    uint64_t *const cell = &program->results.cells[piece][trip];
    *cell += (inputs + trip) * (is_fused ? program->results.cells[piece - 1][trip] | 1 : 3);
    part->sum += *cell;
    if (period && trip % period == 0)
      errno = (int)(*cell % 4);
  }
}

static void merge_piece(struct program *program, int piece, const char *parts, size_t count,
                        size_t stride) {
  long end = 0;
  CHECK(count >= 1 && stride >= program->loads[piece].part_size);
  for (size_t index = 0; index < count; index++) {
    const struct part *const part = (const struct part *)(parts + index * stride);
    CHECK(part->has_begun && part->first == end);
    end = part->end;
    program->results.sums[piece] += part->sum;
  }
  CHECK(end == program->loads[piece].trips);
  if (program->errno_period[piece] % 5 == 1)
    errno = 100 + piece;
}

#define EACH_PIECE(macro)                                                                          \
  macro(0) macro(1) macro(2) macro(3) macro(4) macro(5) macro(6) macro(7) macro(8) macro(9)        \
      macro(10) macro(11)
#define DEFINE_PIECE(number)                                                                       \
  static void run_##number(void *context, void *part, long first, long end) {                      \
    run_piece(context, number, part, first, end);                                                  \
  }                                                                                                \
  static void merge_##number(void *context, char *parts, size_t count, size_t stride) {            \
    merge_piece(context, number, parts, count, stride);                                            \
  }
#define LIST_PIECE(number) {#number, run_##number, merge_##number},

EACH_PIECE(DEFINE_PIECE)
static const struct weft_piece pieces[PIECES] = {EACH_PIECE(LIST_PIECE)};

static void add_piece(struct program *program, int task, long trips, bool may_nest) {
  static const long estimates[] = {LONG_MIN, -1, 0, 1, 64, 5000, 30000000, 1000000000, LONG_MAX};
  const int piece = program->graph.piece_count++;
  program->task_pieces[task][program->tasks[task].pieces.count++] = piece;
  program->task_of[piece] = task;
  program->errno_period[piece] = random_below(3) ? 0 : random_within(1, TRIPS);
  program->nests[piece] = may_nest && random_below(30) == 0;
  program->loads[piece] = (struct weft_load){trips, RANDOM_ITEM(estimates), RANDOM_ITEM(estimates),
                                             sizeof(struct part) + 1 + random_below(200)};
}

static void add_edges(struct program *program, int task, uint32_t sparseness) {
  for (int earlier = 0; earlier < task; earlier++) {
    if (random_below(sparseness))
      continue;
    program->followers[earlier][program->tasks[earlier].followers.count++] = task;
    for (int other = 0; other <= earlier; other++)
      program->precedes[other][task] |= other == earlier || program->precedes[other][earlier];
  }
}

static void add_task(struct program *program, int task, bool may_nest) {
  const bool is_split = random_below(2);
  program->tasks[task] =
      (struct weft_task){{program->task_pieces[task], 0}, {program->followers[task], 0}, is_split};
  const long trips = is_split ? random_below(random_below(2) ? TRIPS : 6) : 1;
  if (random_below(program->graph.task_count) < PIECES / 2)
    for (int left = random_within(1, 3); left && program->graph.piece_count < PIECES; left--)
      add_piece(program, task, trips, may_nest);
  const int home = (int)random_below(program->graph.lane_count);
  for (int lane = 0; lane < program->graph.lane_count; lane++)
    if (lane == home || (is_split && random_below(2)))
      program->lane_tasks[lane][program->lanes[lane].count++] = task;
}

static struct program *make_program(bool may_nest) {
  struct program *const program = calloc(1, sizeof *program);
  CHECK(program);
  program->graph = (struct weft_graph){.pieces = pieces,
                                       .tasks = program->tasks,
                                       .lanes = program->lanes,
                                       .task_count = random_within(0, random_below(4) ? 10 : TASKS),
                                       .lane_count = random_within(1, LANES)};
  for (int lane = 0; lane < LANES; lane++)
    program->lanes[lane].items = program->lane_tasks[lane];
  const uint32_t sparseness = random_within(1, 8);
  for (int task = 0; task < program->graph.task_count; task++) {
    add_task(program, task, may_nest);
    add_edges(program, task, sparseness);
  }
  return program;
}

static void run_in_order(struct program *program) {
  for (int piece = 0; piece < program->graph.piece_count; piece++) {
    _Alignas(64) char part[320] = {0};
    run_piece(program, piece, (struct part *)part, 0, program->loads[piece].trips);
    merge_piece(program, piece, part, 1, sizeof part);
  }
}

static void check_program(uint64_t seed, bool may_nest) {
  const int outer_errno = errno;
  DESCRIBE("seed %lu", seed);
  random_state = seed;
  struct program *const program = make_program(may_nest);
  struct results *const actual = malloc(sizeof *actual);
  errno = 2;
  CHECK(actual && run_graph(&program->graph, program->loads, program));
  const int actual_errno = errno;
  *actual = program->results;
  memset(&program->results, 0, sizeof *actual);
  errno = 2;
  run_in_order(program);
  CHECK(errno == actual_errno && memcmp(actual, &program->results, sizeof *actual) == 0);
  free(actual);
  free(program);
  errno = outer_errno;
}

static long trials;

static void *check_programs(void *first_seed) {
  for (long trial = 0; trial < trials; trial++)
    check_program(*(const uint64_t *)first_seed + trial, true);
  return NULL;
}

static void check_concurrently(uint64_t seed) {
  pthread_t threads[3];
  uint64_t seeds[COUNT(threads)];
  for (size_t index = 0; index < COUNT(threads); index++) {
    seeds[index] = seed + index * trials;
    CHECK(pthread_create(&threads[index], NULL, check_programs, &seeds[index]) == 0);
  }
  for (size_t index = 0; index < COUNT(threads); index++)
    CHECK(pthread_join(threads[index], NULL) == 0);
}

static void check_after_fork(uint64_t seed) {
  const pid_t child = fork();
  check_programs(&seed);
  if (child == 0)
    _exit(0);
  int status;
  CHECK(waitpid(child, &status, 0) == child && status == 0);
}

/* random_tasks SEED TRIALS [concurrent|fork] */
int main(int argc, char **argv) {
  CHECK(argc >= 3);
  uint64_t seed = strtoull(argv[1], NULL, 10);
  trials = strtol(argv[2], NULL, 10);
  check_programs(&seed);
  if (argc > 3)
    (strcmp(argv[3], "fork") == 0 ? check_after_fork : check_concurrently)(seed + trials);
  return 0;
}
