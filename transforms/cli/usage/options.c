#include "transforms/cli/usage/options.h"

#include "analyzer/platform/platform.h"
#include "transforms/report/graph/graph.h"

#include <limits.h>
#include <string.h>

enum {
  GRAIN_LIMIT = 1000000000,
  UNROLL_LIMIT = 64,
  WIDTH_LIMIT = 1 << 16,
  RUN_LIMIT = 1000000,
  BUDGET_LIMIT = 10000
};

static const struct listed_value formats[] = {
    {"text", .meaning = GRAPH_TEXT},
    {"json", .meaning = GRAPH_JSON},
    {"dot", .meaning = GRAPH_DOT, .suffix = "gv"},
    {"svg", .meaning = GRAPH_SVG},
    {"bip", .meaning = GRAPH_BIP},
    {"promela", .meaning = GRAPH_PROMELA, .suffix = "pml"},
    {"sigmac", .meaning = GRAPH_SIGMAC},
    {0}};
static const struct listed_value report_formats[] = {
    {"text", .meaning = REPORT_TEXT}, {"json", .meaning = REPORT_JSON}, {0}};
static const struct listed_value chart_formats[] = {{"text", .meaning = REPORT_TEXT},
                                                    {"json", .meaning = REPORT_JSON},
                                                    {"svg", .meaning = REPORT_SVG},
                                                    {0}};
static const struct listed_value page_formats[] = {
    {"html", .meaning = REPORT_HTML}, {"json", .meaning = REPORT_JSON}, {0}};
static const struct listed_value moments[] = {{"before", .meaning = GRAPH_BEFORE},
                                              {"after", .meaning = GRAPH_AFTER},
                                              {"both", .meaning = GRAPH_BOTH},
                                              {0}};

const struct option_form option_forms[OPTION_COUNT] = {
    [OPTION_FOLDER] = {"-o", "write the sources and their generated files into DIR", .value = "DIR",
                       .referent = REFERENT_FOLDER, .guess = "--output"},
    [OPTION_IN_PLACE] = {"-i", .purpose = "rewrite in place", .guess = "--in-place"},
    [OPTION_CHECK] = {"--check", .purpose = "write nothing; exit 1 if -i would change a file"},
    [OPTION_UNDO] = {"--undo", .purpose = "restore the sources and remove the generated files"},
    [OPTION_GENERATED] = {"--generated", .purpose = "also show NAME.weft.h, .weft.c and .weft.cu"},
    [OPTION_FORMAT] = {"--format", "how to print (default: text)", "FORMAT", .choices = formats},
    [OPTION_PASSES] =
        {"--passes",
         "show graphs before or after optimisation (default: both; for dot and svg, after)", "WHEN",
         .choices = moments},
    [OPTION_CHART_FORMAT] = {"--format", "how to print (default: text)", "FORMAT",
                             .choices = chart_formats},
    [OPTION_PAGE_FORMAT] = {"--format", "the page, or its data (default: html)", "FORMAT",
                            .choices = page_formats},
    [OPTION_MODEL] = {"--lp", "also write the integer program to FILE", .value = "FILE",
                      .referent = REFERENT_FILE},
    [OPTION_OUTPUT] = {"-o", "write to the file OUT, whose suffix may choose the format",
                       .value = "OUT", .referent = REFERENT_FILE, .guess = "--output"},
    [OPTION_CHOICE] = {"-o", "write the chosen mapping to FILE, for --mapping", .value = "FILE",
                       .referent = REFERENT_FILE, .guess = "--output"},
    [OPTION_COMPARED] = {"--output", "also compare this file or folder; may be repeated",
                         .value = "PATH", .referent = REFERENT_FILE, .guess = "-o"},
    [OPTION_REPORT_FORMAT] = {"--format", "how to print (default: text)", "FORMAT",
                              .choices = report_formats},
    [OPTION_TASKS] = {"--tasks",
                      "as if '#pragma weft tasks' stood before FUNCTION; may be repeated",
                      .value = "[FILE:]FUNCTION"},
    [OPTION_CORES] = {"--cores",
                      "plan for N cores (default: this machine's; 4 for diff and rewrite)", "N",
                      .least = 1, .most = PROCESSOR_LIMIT, .guess = "--threads"},
    [OPTION_GPUS] = {"--gpus", "plan for N GPUs (default: 1 under --to cuda, else 0)", "N",
                     .most = PROCESSOR_LIMIT},
    [OPTION_GRAIN] = {"--grain", "the least work that threads share (default: 20)", "MICROSECONDS",
                      .most = GRAIN_LIMIT},
    [OPTION_UNROLL] = {"--unroll", "the steps of an image loop in each pass (default: 8)", "N",
                       .least = 1, .most = UNROLL_LIMIT},
    [OPTION_WIDTH] = {"--width",
                      "the width of the images for which agents are modelled (default: 1920)",
                      "PIXELS", .least = 1, .most = WIDTH_LIMIT},
    [OPTION_INSTRUMENT] =
        {"--instrument",
         .purpose = "have the program time its tasks and processes, and write $WEFT_PROFILE"},
    [OPTION_PROFILE] = {"--use-profile",
                        "take the costs of tasks and processes from a run under --instrument",
                        .value = "FILE", .referent = REFERENT_FILE, .guess = "--profile"},
    [OPTION_BUILD_FOLDER] = {"--build-dir",
                             "take files, flags and helpers from DIR/compile_commands.json", "DIR",
                             .short_name = "-p", .referent = REFERENT_FOLDER},
    [OPTION_TO] = {"--to", "what to generate code for (default: cpu)", "TARGET",
                   .referent = REFERENT_TARGET, .guess = "--target"},
    [OPTION_PLATFORM] = {"--platform",
                         "where networks run: host (default), sthorm, mppa256, or a file",
                         .value = "PLATFORM", .referent = REFERENT_PLATFORM},
    [OPTION_MAPPING] = {"--mapping", "place processes, FIFOs and shared objects as FILE says",
                        .value = "FILE", .referent = REFERENT_FILE},
    [OPTION_RUN_ON] = {"--run-on", "simulate a run on N cores of this machine (default: --cores)",
                       "N", .least = 1, .most = PROCESSOR_LIMIT},
    [OPTION_HEIGHT] = {"--height",
                       "the height of the agents' images (default: the profile's, or 1080)",
                       "PIXELS", .least = 1, .most = WIDTH_LIMIT},
    [OPTION_ITEMS] = {"--items", "the trips of a loop over input (default: the profile's, or 1000)",
                      "N", .least = 1, .most = INT_MAX},
    [OPTION_DEADLINE] = {"--deadline",
                         "the milliseconds that one run of each network may take in all",
                         .value = "MS"},
    [OPTION_RUNS] = {"--runs", "how many runs to simulate (default: by the network's size)", "N",
                     .least = 2, .most = RUN_LIMIT},
    [OPTION_SEED] = {"--seed", "the seed of the simulation's random numbers (default: 0)", "N",
                     .most = INT_MAX},
    [OPTION_VARY] = {"--vary",
                     "try values of cores, mapping, fifo:NAME or a macro; may be repeated",
                     .value = "WHAT=VALUES"},
    [OPTION_BUDGET] = {"--budget", "the most points to try (default: 200)", "N", .least = 1,
                       .most = BUDGET_LIMIT},
    [OPTION_MEASURE] = {"--measure",
                        .purpose = "build and run the best few, and choose by their times"},
    [OPTION_ARGUMENTS] = {"--arguments", "the program's arguments, under --measure",
                          .value = "WORDS", .guess = "--args"},
    [OPTION_TIME_LIMIT] = {"--time-limit", "the limit of each run under --measure (default: 60)",
                           "SECONDS", .least = 1, .most = INT_MAX, .guess = "--timeout"},
    [OPTION_EXPLAIN] = {"--explain", .purpose = "say what was rewritten, what was not, and why",
                        .guess = "--verbose"},
    [OPTION_REQUIRE_REGIONS] = {"--require-regions",
                                .purpose =
                                    "fail if a pragma is not honoured, or a file not parsed"},
    [OPTION_HELP] = {"--help", .purpose = "show this help", .short_name = "-h"},
    [OPTION_VERSION] = {"--version", .purpose = "show the version"},
};

bool has_option(option_set options, enum option option) {
  return options >> option & 1;
}

bool is_long_option(const char *word) {
  return starts_with(word, "--");
}

const struct option_form *find_option(const char *word, option_set accepted,
                                      const char **attached) {
  *attached = NULL;
  for (enum option option = 0; option < OPTION_COUNT; option++) {
    const struct option_form *form = &option_forms[option];
    const char *name =
        form->short_name && equal(word, form->short_name) ? form->short_name : form->name;
    if (!has_option(accepted, option) || !starts_with(word, name))
      continue;
    const char *rest = word + strlen(name);
    if (*rest && (is_long_option(word) ? *rest != '=' : !form->value))
      continue;
    if (*rest)
      *attached = rest + is_long_option(word);
    return form;
  }
  return NULL;
}

const struct listed_value *choices_of(struct arena *arena, const struct option_form *form) {
  if (form->referent != REFERENT_TARGET)
    return form->choices;
  struct {
    LIST(struct listed_value);
  } choices = {0};
  for (int index = 0; targets[index]; index++)
    APPEND(arena, &choices,
           (struct listed_value){targets[index]->name, index, .guess = targets[index]->guess});
  APPEND(arena, &choices, (struct listed_value){0});
  return choices.items;
}

const char *list_choices(struct arena *arena, const struct listed_value *choices) {
  struct text list = {.arena = arena};
  for (const struct listed_value *choice = choices; choice->name; choice++)
    text_join(&list, "|", "%s", choice->name);
  return text_string(&list);
}

const char *first_given(const struct invocation *invocation, option_set options) {
  for (enum option option = 0; option < OPTION_COUNT; option++)
    if (has_option(options, option) && invocation->options[option].given)
      return option_forms[option].name;
  return NULL;
}

void repeat_options(const struct invocation *invocation, option_set options,
                    struct strings *words) {
  for (enum option option = 0; option < OPTION_COUNT; option++) {
    const struct setting *setting = &invocation->options[option];
    if (!has_option(options, option) || !setting->given)
      continue;
    if (!option_forms[option].value)
      APPEND(invocation->arena, words, option_forms[option].name);
    EACH (value, setting->values) {
      APPEND(invocation->arena, words, option_forms[option].name);
      APPEND(invocation->arena, words, *value);
    }
  }
}
