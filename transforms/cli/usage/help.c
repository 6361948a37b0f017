/* What `weft help` and --help print. */
#include "transforms/cli/usage/commands.h"

#include <string.h>

enum { PURPOSE_COLUMN = 28, LINE_WIDTH = 80 };

void describe_weft(FILE *stream) {
  fputs("usage: weft COMMAND [OPTIONS] ...\n\n"
        "Weft makes C programs parallel by only inserting lines. It fuses FREIA image\n"
        "calls into vector code, spreads tasks over cores and GPUs, and runs the\n"
        "processes of a network or the stages of a pipeline side by side.\n\n"
        "commands:\n",
        stream);
  for (const struct command *command = commands; command->name; command++)
    fprintf(stream, "  %-10s%s\n", command->name, command->purpose);
  fprintf(stream,
          "\nexample:\n  %s\n\n"
          "`weft help COMMAND` lists its options; `weft --version` gives the version.\n",
          commands[0].example);
}

/* The words of `right` are wrapped in their column. */
static void print_row(const char *left, const char *right) {
  int column = printf("  %s", left);
  for (const char *word = right; *word; word += strspn(word, " ")) {
    const int length = (int)strcspn(word, " ");
    if (column + 1 + length > LINE_WIDTH) {
      putchar('\n');
      column = 0;
    }
    column +=
        printf("%*s%.*s", column < PURPOSE_COLUMN ? PURPOSE_COLUMN - column : 1, "", length, word);
    word += length;
  }
  putchar('\n');
}

static void describe_option(struct arena *arena, const struct command *command,
                            const struct option_form *form) {
  struct text usage = {.arena = arena};
  if (form->short_name && command->operands != OPERANDS_COMPILER)
    text_print(&usage, "%s", form->short_name);
  text_join(&usage, ", ", "%s", form->name);
  if (form->value)
    text_print(&usage, " %s", form->value);
  const struct listed_value *choices = choices_of(arena, form);
  print_row(text_string(&usage),
            choices ? format(arena, "%s: %s", list_choices(arena, choices), form->purpose)
                    : form->purpose);
  for (size_t index = 0; form->referent == REFERENT_TARGET && targets[index]; index++)
    print_row(format(arena, "    %s", targets[index]->name), targets[index]->purpose);
}

void describe_command(struct arena *arena, const struct command *command) {
  printf("usage: weft %s [OPTIONS] %s\n\n%s.\n%s\n\noptions:\n", command->name, command->usage,
         command->purpose, command->details);
  for (enum option option = 0; option < OPTION_COUNT; option++)
    if (has_option(command->options, option))
      describe_option(arena, command, &option_forms[option]);
  printf("\nexample:\n  %s\n", command->example);
}
