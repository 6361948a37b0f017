/* Picks the command, and answers --help and --version. */
#include "transforms/cli/options.h"
#include "transforms/cli/wishes.h"
#include "transforms/rewrite/files.h"

#include <string.h>

#define COMMON_OPTIONS                                                                             \
  (WITH(TASKS) | WITH(CORES) | WITH(GPUS) | WITH(GRAIN) | WITH(INSTRUMENT) | WITH(PROFILE) |       \
   WITH(UNROLL) | WITH(WIDTH) | WITH(BUILD_FOLDER) | WITH(TO) | WITH(PLATFORM) | WITH(MAPPING) |   \
   WITH(EXPLAIN) | WITH(REQUIRE_REGIONS) | WITH(HELP))

#define TRIAL_OPTIONS                                                                              \
  (WITH(RUN_ON) | WITH(HEIGHT) | WITH(ITEMS) | WITH(DEADLINE) | WITH(RUNS) | WITH(SEED))
#define SIMULATION_OPTIONS                                                                         \
  (TRIAL_OPTIONS | WITH(TO) | WITH(CORES) | WITH(UNROLL) | WITH(WIDTH) | WITH(PLATFORM) |          \
   WITH(MAPPING) | WITH(PROFILE) | WITH(BUILD_FOLDER) | WITH(EXPLAIN) | WITH(HELP))

static const struct command {
  const char *name, *usage, *purpose, *example;
  int (*run)(struct invocation *invocation);
  option_set options;
  enum operands operands;
} commands[] = {
    {"cc", "CC-ARGUMENTS", "Compile with $WEFT_CC (default cc), rewriting out of sight",
     "weft cc -O2 app.c -o app", run_cc, COMMON_OPTIONS, OPERANDS_COMPILER},
    {"diff", "FILE... [-- CFLAGS]", "Print the rewrite as a unified diff",
     "weft diff --generated app.c -- -Iinclude | git apply", run_diff,
     COMMON_OPTIONS | WITH(GENERATED), OPERANDS_FILES},
    {"rewrite", "FILE... [-- CFLAGS]", "Write the rewrite, check it, or undo it",
     "weft rewrite -i app.c helpers.c -- -DSIZE=15", run_rewrite,
     COMMON_OPTIONS | WITH(FOLDER) | WITH(IN_PLACE) | WITH(CHECK) | WITH(UNDO), OPERANDS_FILES},
    {"graph", "FILE... [-- CFLAGS]", "Show each region's image operations or tasks as a graph",
     "weft graph --format svg app.c -o app.svg", run_graph,
     COMMON_OPTIONS | WITH(FORMAT) | WITH(PASSES) | WITH(OUTPUT), OPERANDS_FILES},
    {"check", "FILE... [-- CFLAGS]",
     "Prove that process networks cannot deadlock, and size their channels",
     "weft check app.c -- -DWORKERS=4", run_check,
     WITH(TO) | WITH(CORES) | WITH(UNROLL) | WITH(WIDTH) | WITH(PLATFORM) | WITH(MAPPING) |
         WITH(BUILD_FOLDER) | WITH(REPORT_FORMAT) | WITH(OUTPUT) | WITH(EXPLAIN) | WITH(HELP),
     OPERANDS_FILES},
    {"map", "GRAPH.json | FILE... [-- CFLAGS]",
     "Schedule a task graph on cores and GPUs, or place agents",
     "weft map --cores 4 --gpus 1 graph.json", run_map,
     COMMON_OPTIONS | WITH(CHART_FORMAT) | WITH(MODEL) | WITH(OUTPUT), OPERANDS_FILES},
    {"simulate", "FILE... [-- CFLAGS]",
     "Predict the time of networks, pipelines and agents, and what limits it",
     "weft simulate --use-profile weft-profile.json --cores 8 app.c", run_simulate,
     SIMULATION_OPTIONS | WITH(REPORT_FORMAT) | WITH(OUTPUT), OPERANDS_FILES},
    {"explore", "FILE... [-- CFLAGS]", "Search FIFO sizes, mappings, core counts and -D parameters",
     "weft explore --vary WORKERS=1..8 --vary 'fifo:*=64..4096*2' app.c -o mapping.json",
     run_explore,
     SIMULATION_OPTIONS | WITH(VARY) | WITH(BUDGET) | WITH(MEASURE) | WITH(ARGUMENTS) |
         WITH(TIME_LIMIT) | WITH(REPORT_FORMAT) | WITH(CHOICE),
     OPERANDS_FILES},
    {"report", "GRAPH.json | FILE... [-- CFLAGS]", "Put what Weft finds on one HTML page",
     "weft report app.c -o app.html", run_report,
     COMMON_OPTIONS | TRIAL_OPTIONS | WITH(VARY) | WITH(BUDGET) | WITH(OUTPUT), OPERANDS_FILES},
    {"verify", "-- PROGRAM [ARGS]", "Run a built program with and without its regions, and compare",
     "weft verify --output result.txt -- ./app result.txt", run_verify,
     WITH(COMPARED) | WITH(REPORT_FORMAT) | WITH(HELP), OPERANDS_PROGRAM},
};

static void describe_weft(FILE *stream) {
  fputs("usage: weft COMMAND [OPTIONS] ...\n\n"
        "Weft rewrites FREIA image programs into fused vector code, and C with tasks into\n"
        "threads, or either into CUDA kernels, by only inserting lines.\n\n"
        "commands:\n",
        stream);
  for (size_t index = 0; index < COUNT(commands); index++)
    fprintf(stream, "  %-10s%s\n", commands[index].name, commands[index].purpose);
  fprintf(stream,
          "\nexample:\n  %s\n\n"
          "`weft COMMAND --help` lists a command's options; `weft --version` gives the version.\n",
          commands[0].example);
}

static void describe_command(struct arena *arena, const struct command *command) {
  printf("usage: weft %s [OPTIONS] %s\n\n%s.\n\noptions:\n", command->name, command->usage,
         command->purpose);
  describe_options(arena, command->options, command->operands);
  printf("\nexample:\n  %s\n", command->example);
}

/* PREFIX/bin/weft has its headers and library under PREFIX, in a build tree as when installed. */
static void locate_installation(struct invocation *invocation) {
  struct arena *arena = invocation->arena;
  const char *programs = folder_of(arena, real_path(arena, "/proc/self/exe"));
  invocation->include_folder = real_path(arena, format(arena, "%s../include", programs));
  invocation->library = real_path(arena, format(arena, "%s../lib/libweft.a", programs));
}

static int run_command(struct invocation *invocation, const struct command *command,
                       struct strings words) {
  if (!parse_arguments(invocation, words, command->options, command->operands))
    return STATUS_ERROR;
  if (invocation->options[OPTION_HELP].given) {
    describe_command(invocation->arena, command);
    return STATUS_FINE;
  }
  locate_installation(invocation);
  if (!check_wishes(invocation) || !check_gpus(invocation, command->run == run_map))
    return STATUS_ERROR;
  return command->run(invocation);
}

static int run_without_command(struct strings words) {
  if (has_string(&words, "--version")) {
    puts("weft " WEFT_VERSION);
    return STATUS_FINE;
  }
  const bool asked = has_string(&words, "--help");
  describe_weft(asked ? stdout : stderr);
  return asked ? STATUS_FINE : STATUS_ERROR;
}

static int dispatch(struct invocation *invocation, struct strings words) {
  const size_t position = first_operand(words);
  if (position >= words.count)
    return run_without_command(words);
  const char *name = words.items[position];
  words.count--;
  memmove(&words.items[position], &words.items[position + 1],
          (words.count - position) * sizeof *words.items);
  for (size_t index = 0; index < COUNT(commands); index++)
    if (equal(commands[index].name, name))
      return run_command(invocation, &commands[index], words);
  reject(invocation, "there is no command '%s'; `weft --help` lists them", name);
  return STATUS_ERROR;
}

int main(int count, char **arguments) {
  struct arena arena = {0};
  struct invocation invocation = {
      .arena = &arena, .command = arguments, .diagnostics.arena = &arena};
  struct strings words = {0};
  if (count > 0 && equal(base_name(arguments[0]), "weft-cc"))
    APPEND(&arena, &words, "cc");
  for (int index = 1; index < count; index++)
    APPEND(&arena, &words, arguments[index]);

  int status = dispatch(&invocation, words);
  if (fflush(stdout) != 0 || ferror(stdout)) {
    file_error(&invocation.diagnostics, "write", "standard output");
    status = STATUS_ERROR;
  }
  flush_diagnostics(&invocation);
  arena_free(&arena);
  return status;
}
