#include "transforms/cli/options.h"

#include "analyzer/platform/platform.h"
#include "transforms/cli/compiler/arguments.h"
#include "transforms/report/graph.h"
#include "transforms/translate.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>

enum {
  GRAIN_LIMIT = 1000000000,
  UNROLL_LIMIT = 64,
  WIDTH_LIMIT = 1 << 16,
  RUN_LIMIT = 1000000,
  BUDGET_LIMIT = 10000
};

/* Lists of these end with a null name. */
struct choice {
  const char *name;
  int meaning;
};

static const struct choice targets[] = {{"cpu", TARGET_CPU},   {"agents", TARGET_AGENTS},
                                        {"cuda", TARGET_CUDA}, {"mcapi", TARGET_MCAPI},
                                        {"mpi", TARGET_MPI},   {0}};
static const struct choice formats[] = {
    {"text", GRAPH_TEXT}, {"json", GRAPH_JSON},       {"dot", GRAPH_DOT},       {"svg", GRAPH_SVG},
    {"bip", GRAPH_BIP},   {"promela", GRAPH_PROMELA}, {"sigmac", GRAPH_SIGMAC}, {0}};
static const struct choice report_formats[] = {{"text", REPORT_TEXT}, {"json", REPORT_JSON}, {0}};
static const struct choice chart_formats[] = {
    {"text", REPORT_TEXT}, {"json", REPORT_JSON}, {"svg", REPORT_SVG}, {0}};
static const struct choice moments[] = {
    {"before", GRAPH_BEFORE}, {"after", GRAPH_AFTER}, {"both", GRAPH_BOTH}, {0}};

static const struct option_form {
  const char *name, *purpose;
  const char *value;      /* what the help calls it; NULL if the option takes none */
  const char *short_name; /* NULL if it has no second name */
  const struct choice *choices;
  int least, most; /* of a number */
} forms[OPTION_COUNT] = {
    [OPTION_FOLDER] = {"-o", "write the sources and their generated files into DIR",
                       .value = "DIR"},
    [OPTION_IN_PLACE] = {"-i", .purpose = "rewrite in place"},
    [OPTION_CHECK] = {"--check", .purpose = "write nothing; exit 1 if -i would change a file"},
    [OPTION_UNDO] = {"--undo", .purpose = "restore the sources and remove the generated files"},
    [OPTION_GENERATED] = {"--generated", .purpose = "also show NAME.weft.h, .weft.c and .weft.cu"},
    [OPTION_FORMAT] = {"--format", "how to print (default: text)", "FORMAT", .choices = formats},
    [OPTION_PASSES] = {"--passes", "which graphs (default: both; for dot and svg, after)", "WHEN",
                       .choices = moments},
    [OPTION_CHART_FORMAT] = {"--format", "how to print (default: text)", "FORMAT",
                             .choices = chart_formats},
    [OPTION_MODEL] = {"--lp", "also write the integer program to FILE", .value = "FILE"},
    [OPTION_OUTPUT] = {"-o", "write to OUT, not to standard output", .value = "OUT"},
    [OPTION_CHOICE] = {"-o", "write the chosen mapping to FILE, for --mapping", .value = "FILE"},
    [OPTION_COMPARED] = {"--output", "also compare this file or folder; may be repeated",
                         .value = "PATH"},
    [OPTION_REPORT_FORMAT] = {"--format", "how to print (default: text)", "FORMAT",
                              .choices = report_formats},
    [OPTION_TASKS] = {"--tasks", "as '#pragma weft tasks' before FUNCTION; may be repeated",
                      .value = "[FILE:]FUNCTION"},
    [OPTION_CORES] = {"--cores",
                      "plan for N cores (default: this machine's; 4 for diff and rewrite)", "N",
                      .least = 1, .most = PROCESSOR_LIMIT},
    [OPTION_GPUS] = {"--gpus", "plan for N GPUs (default: 1 under --to cuda, else 0)", "N",
                     .most = PROCESSOR_LIMIT},
    [OPTION_GRAIN] = {"--grain", "the least work that threads share (default: 20)", "MICROSECONDS",
                      .most = GRAIN_LIMIT},
    [OPTION_UNROLL] = {"--unroll", "the steps of an image loop in each pass (default: 8)", "N",
                       .least = 1, .most = UNROLL_LIMIT},
    [OPTION_WIDTH] = {"--width", "the line for which agents are modelled (default: 1920)", "PIXELS",
                      .least = 1, .most = WIDTH_LIMIT},
    [OPTION_INSTRUMENT] =
        {"--instrument",
         .purpose = "have the program time its tasks and processes, and write $WEFT_PROFILE"},
    [OPTION_PROFILE] = {"--use-profile",
                        "take the costs of tasks and processes from such a profile",
                        .value = "FILE"},
    [OPTION_BUILD_FOLDER] = {"--build-dir",
                             "take files, flags and helpers from DIR/compile_commands.json", "DIR",
                             .short_name = "-p"},
    [OPTION_TO] = {"--to", "what to generate code for (default: cpu)", "TARGET",
                   .choices = targets},
    [OPTION_PLATFORM] = {"--platform",
                         "where networks run: host (default), sthorm, mppa256, or a file",
                         .value = "PLATFORM"},
    [OPTION_MAPPING] = {"--mapping", "place processes, FIFOs and shared objects as FILE says",
                        .value = "FILE"},
    [OPTION_RUN_ON] = {"--run-on", "the cores of this machine that the run has (default: --cores)",
                       "N", .least = 1, .most = PROCESSOR_LIMIT},
    [OPTION_HEIGHT] = {"--height", "of the agents' images (default: the profile's, or 1080)",
                       "PIXELS", .least = 1, .most = WIDTH_LIMIT},
    [OPTION_ITEMS] = {"--items", "the trips of a loop over input (default: the profile's, or 1000)",
                      "N", .least = 1, .most = INT_MAX},
    [OPTION_DEADLINE] = {"--deadline", "give the probability that a run takes no longer",
                         .value = "MS"},
    [OPTION_RUNS] = {"--runs", "how many to simulate (default: by the network's size)", "N",
                     .least = 2, .most = RUN_LIMIT},
    [OPTION_SEED] = {"--seed", "of the simulation's random numbers (default: 0)", "N",
                     .most = INT_MAX},
    [OPTION_VARY] = {"--vary",
                     "try values of cores, mapping, fifo:NAME or a macro; may be repeated",
                     .value = "WHAT=VALUES"},
    [OPTION_BUDGET] = {"--budget", "the most points to try (default: 200)", "N", .least = 1,
                       .most = BUDGET_LIMIT},
    [OPTION_MEASURE] = {"--measure",
                        .purpose = "build and run the best few, and choose by their times"},
    [OPTION_ARGUMENTS] = {"--arguments", "the program's, under --measure", .value = "WORDS"},
    [OPTION_TIME_LIMIT] = {"--time-limit", "for each run under --measure (default: 60)", "SECONDS",
                           .least = 1, .most = INT_MAX},
    [OPTION_EXPLAIN] = {"--explain", .purpose = "say what was rewritten, what was not, and why"},
    [OPTION_REQUIRE_REGIONS] = {"--require-regions",
                                .purpose =
                                    "fail if a pragma is not honoured, or a file not parsed"},
    [OPTION_HELP] = {"--help", .purpose = "show this help"},
};

static bool includes(option_set options, enum option option) {
  return options >> option & 1;
}

static bool is_long(const char *word) {
  return starts_with(word, "--");
}

/* The option that a word starts, or NULL. `*attached` is its value if the word holds that too. */
static const struct option_form *find_form(const char *word, option_set accepted,
                                           const char **attached) {
  *attached = NULL;
  for (enum option option = 0; option < OPTION_COUNT; option++) {
    const struct option_form *form = &forms[option];
    const char *name =
        form->short_name && equal(word, form->short_name) ? form->short_name : form->name;
    if (!includes(accepted, option) || !starts_with(word, name))
      continue;
    const char *rest = word + strlen(name);
    if (*rest && (is_long(word) ? *rest != '=' : !form->value))
      continue;
    if (*rest)
      *attached = rest + is_long(word);
    return form;
  }
  return NULL;
}

size_t first_operand(struct strings words) {
  for (size_t index = 0; index < words.count; index++) {
    if (words.items[index][0] != '-')
      return index;
    const char *attached;
    const struct option_form *form = find_form(words.items[index], ~(option_set)0, &attached);
    index += form && form->value && !attached;
  }
  return words.count;
}

static const char *list_choices(struct arena *arena, const struct choice *choices) {
  struct text list = {.arena = arena};
  for (const struct choice *choice = choices; choice->name; choice++)
    text_join(&list, "|", "%s", choice->name);
  return text_string(&list);
}

static bool set_number(struct invocation *invocation, const struct option_form *form,
                       struct setting *setting) {
  char *end;
  const long number = strtol(setting->value, &end, 10);
  setting->choice = (int)number;
  return (!*end && number >= form->least && number <= form->most) ||
         reject(invocation, "%s takes a number from %d to %d, not '%s'", form->name, form->least,
                form->most, setting->value);
}

static bool set_option(struct invocation *invocation, const struct option_form *form,
                       const char *value) {
  struct setting *setting = &invocation->options[form - forms];
  setting->given = true;
  setting->value = value;
  if (!form->value)
    return !value || reject(invocation, "%s takes no value", form->name);
  if (!value || !*value)
    return reject(invocation, "%s needs a value: %s %s", form->name, form->name, form->value);
  APPEND(invocation->arena, &setting->values, value);
  if (!form->choices)
    return !form->most || set_number(invocation, form, setting);
  for (const struct choice *choice = form->choices; choice->name; choice++)
    if (equal(choice->name, value)) {
      setting->choice = choice->meaning;
      return true;
    }
  return reject(invocation, "%s takes %s, not '%s'", form->name,
                list_choices(invocation->arena, form->choices), value);
}

static bool take_program(struct invocation *invocation, struct strings words, size_t first) {
  if (equal(words.items[first], "--"))
    first++;
  else if (words.items[first][0] == '-')
    return reject(invocation, "this command has no option '%s'; the program's own go after --",
                  words.items[first]);
  for (size_t index = first; index < words.count; index++)
    APPEND(invocation->arena, &invocation->program, words.items[index]);
  return true;
}

bool parse_arguments(struct invocation *invocation, struct strings words, option_set accepted,
                     enum operands operands) {
  for (size_t index = 0; index < words.count; index++) {
    const char *word = words.items[index], *value;
    const bool is_last = index + 1 == words.count;
    const struct option_form *form = find_form(word, accepted, &value);
    if (form && (operands != OPERANDS_COMPILER || is_long(word))) {
      if (form->value && !value && !is_last)
        value = words.items[++index];
      if (!set_option(invocation, form, value))
        return false;
    } else if (operands == OPERANDS_PROGRAM) {
      return take_program(invocation, words, index);
    } else if (operands == OPERANDS_COMPILER) {
      APPEND(invocation->arena, &invocation->compiler_arguments, word);
      if (takes_next_word(word) && !is_last)
        APPEND(invocation->arena, &invocation->compiler_arguments, words.items[++index]);
    } else if (equal(word, "--")) {
      operands = OPERANDS_COMPILER;
    } else if (word[0] == '-') {
      return reject(invocation, "this command has no option '%s'; compiler flags go after --",
                    word);
    } else {
      APPEND(invocation->arena, &invocation->files, word);
    }
  }
  return true;
}

const char *first_given(const struct invocation *invocation, option_set options) {
  for (enum option option = 0; option < OPTION_COUNT; option++)
    if (includes(options, option) && invocation->options[option].given)
      return forms[option].name;
  return NULL;
}

void describe_options(struct arena *arena, option_set accepted, enum operands operands) {
  for (enum option option = 0; option < OPTION_COUNT; option++) {
    const struct option_form *form = &forms[option];
    if (!includes(accepted, option))
      continue;
    const char *value = form->choices ? list_choices(arena, form->choices) : form->value;
    const char *names = form->short_name && operands != OPERANDS_COMPILER
                            ? format(arena, "%s, %s", form->short_name, form->name)
                            : form->name;
    printf("  %-26s  %s\n", format(arena, "%s %s", names, value ? value : ""), form->purpose);
  }
}
