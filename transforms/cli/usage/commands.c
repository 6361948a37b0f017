#include "transforms/cli/usage/commands.h"

#include <string.h>

#define ABOUT_OPTIONS (WITH(HELP) | WITH(VERSION))
#define SOURCE_OPTIONS (SHAPING_OPTIONS | WITH(EXPLAIN) | WITH(REQUIRE_REGIONS) | ABOUT_OPTIONS)
#define NETWORK_OPTIONS ((SOURCE_OPTIONS & ~WITH(INSTRUMENT)) | WITH(REPORT_FORMAT))
#define SEARCH_OPTIONS (TRIAL_OPTIONS | WITH(VARY) | WITH(BUDGET))

const struct command commands[] = {
    {"cc", "CC-ARGUMENTS", "Compile with $WEFT_CC (default cc), rewriting out of sight",
     "Every other argument is the compiler's, and so is the exit status.",
     "weft cc -O2 app.c -o app", run_cc, SOURCE_OPTIONS & ~WITH(VERSION), OPERANDS_COMPILER,
     .makes_code = true},
    {"diff", "FILE... [-- CFLAGS]", "Print the rewrite as a unified diff",
     "It is coloured on a terminal, unless $NO_COLOR is set.",
     "weft diff --generated app.c -- -Iinclude | git apply", run_diff,
     SOURCE_OPTIONS | WITH(GENERATED) | WITH(OUTPUT), OPERANDS_FILES, .makes_code = true},
    {"rewrite", "FILE... [-- CFLAGS]", "Write the rewrite, check it, or undo it",
     "Choose one of -o, -i, --check and --undo. --format is for --check.",
     "weft rewrite -i app.c helpers.c -- -DSIZE=15", run_rewrite,
     SOURCE_OPTIONS | WITH(FOLDER) | WITH(IN_PLACE) | WITH(CHECK) | WITH(UNDO) |
         WITH(REPORT_FORMAT),
     OPERANDS_FILES, .makes_code = true},
    {"graph", "FILE... [-- CFLAGS]", "Show image operations, tasks and networks as graphs",
     "The formats bip and promela export networks, and sigmac exports agents.",
     "weft graph --format svg app.c -o app.svg", run_graph,
     SOURCE_OPTIONS | WITH(FORMAT) | WITH(PASSES) | WITH(OUTPUT), .operands = OPERANDS_FILES},
    {"check", "FILE... [-- CFLAGS]", "Prove that networks cannot deadlock, and size their FIFOs",
     "The status is 1 for a deadlock, or a network that does not fit its platform.",
     "weft check app.c -- -DWORKERS=4", run_check, NETWORK_OPTIONS | WITH(OUTPUT),
     .operands = OPERANDS_FILES},
    {"map", "GRAPH.json | FILE... [-- CFLAGS]",
     "Schedule a task graph on cores and GPUs, or place agents",
     "Image calls become agents under --to agents or --platform.",
     "weft map --cores 4 --gpus 1 graph.json", run_map,
     SOURCE_OPTIONS | WITH(CHART_FORMAT) | WITH(MODEL) | WITH(OUTPUT), .operands = OPERANDS_FILES},
    {"simulate", "FILE... [-- CFLAGS]", "Predict the time of networks, pipelines and agents",
     "The status is 1 for a deadlock, or a network that does not fit its platform.",
     "weft simulate --use-profile weft-profile.json --cores 8 app.c", run_simulate,
     NETWORK_OPTIONS | TRIAL_OPTIONS | WITH(OUTPUT), .operands = OPERANDS_FILES},
    {"explore", "FILE... [-- CFLAGS]", "Search FIFO sizes, mappings, core counts and -D parameters",
     "The status is 1 if no point can be chosen.",
     "weft explore --vary WORKERS=1..8 --vary 'fifo:*=64..4096*2' app.c -o best.json", run_explore,
     NETWORK_OPTIONS | SEARCH_OPTIONS | WITH(MEASURE) | WITH(ARGUMENTS) | WITH(TIME_LIMIT) |
         WITH(CHOICE),
     .operands = OPERANDS_FILES},
    {"report", "GRAPH.json | FILE... [-- CFLAGS]", "Put what Weft finds on one HTML page",
     "The status is 1 for a deadlock, or a network that does not fit its platform.",
     "weft report app.c -o app.html", run_report,
     SOURCE_OPTIONS | SEARCH_OPTIONS | WITH(PAGE_FORMAT) | WITH(OUTPUT),
     .operands = OPERANDS_FILES},
    {"verify", "-- PROGRAM [ARGS]", "Run a built program with and without its regions, and compare",
     "The status is 1 unless a region ran and both runs gave the same results.",
     "weft verify --output result.txt -- ./app result.txt", run_verify,
     WITH(COMPARED) | WITH(REPORT_FORMAT) | ABOUT_OPTIONS, .operands = OPERANDS_PROGRAM},
    {0},
};

const struct command *find_command(const char *name) {
  for (const struct command *command = commands; command->name; command++)
    if (equal(command->name, name))
      return command;
  return NULL;
}

const char *take_first_operand(struct strings *words) {
  for (size_t index = 0; index < words->count; index++) {
    const char *word = words->items[index], *attached;
    if (word[0] != '-') {
      memmove(&words->items[index], &words->items[index + 1],
              (--words->count - index) * sizeof word);
      return word;
    }
    const struct option_form *form = find_option(word, EVERY_OPTION, &attached);
    index += form && form->value && !attached;
  }
  return NULL;
}
