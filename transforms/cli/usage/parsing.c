/* From a command's words to its options and operands. */
#include "transforms/cli/compiler/arguments.h"
#include "transforms/cli/usage/commands.h"

#include <stdlib.h>
#include <string.h>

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
  struct setting *setting = &invocation->options[form - option_forms];
  const struct listed_value *choices = choices_of(invocation->arena, form);
  setting->given = true;
  setting->value = value;
  if (!form->value)
    return !value || reject(invocation, "%s takes no value", form->name);
  if (!value || !*value)
    return reject(invocation, "%s needs a value: %s %s", form->name, form->name,
                  choices ? list_choices(invocation->arena, choices) : form->value);
  APPEND(invocation->arena, &setting->values, value);
  if (!choices)
    return !form->most || set_number(invocation, form, setting);
  for (const struct listed_value *choice = choices; choice->name; choice++)
    if (equal(choice->name, value)) {
      setting->choice = choice->meaning;
      return true;
    }
  return reject_choice(invocation, form, value);
}

/* Without --format, the suffix of the output's name may choose one. */
static bool imply_format(struct invocation *invocation, const struct command *command) {
  const char *output = invocation->options[OPTION_OUTPUT].value, *attached;
  const char *dot = output ? strrchr(output, '.') : NULL;
  const struct option_form *form = find_option("--format", command->options, &attached);
  if (!dot || !form || invocation->options[form - option_forms].given)
    return true;
  for (const struct listed_value *choice = form->choices; choice->name; choice++)
    if (!strcasecmp(dot + 1, choice->name) ||
        (choice->suffix && !strcasecmp(dot + 1, choice->suffix)))
      return set_option(invocation, form, choice->name);
  return true;
}

/* The target of Weft's that a compiler's `--target` is given in place of a machine; or NULL. */
static const char *misplaced_target(struct arena *arena, const char *word, const char *next) {
  const char *value = equal(word, "--target") || equal(word, "-target") ? next
                      : starts_with(word, "--target=")                  ? strchr(word, '=') + 1
                                                                        : NULL;
  if (!value)
    return NULL;
  for (const struct listed_value *choice = choices_of(arena, &option_forms[OPTION_TO]);
       choice->name; choice++)
    if (equal(value, choice->name) || (choice->guess && equal(value, choice->guess)))
      return choice->name;
  return NULL;
}

bool parse_arguments(struct invocation *invocation, const struct command *command,
                     struct strings words) {
  enum operands operands = command->operands;
  for (size_t index = 0; index < words.count; index++) {
    const char *word = words.items[index], *value;
    const bool is_last = index + 1 == words.count, is_divider = equal(word, "--");
    const struct option_form *form = find_option(word, command->options, &value);
    if (form && (operands != OPERANDS_COMPILER || is_long_option(word))) {
      if (form->value && !value && !is_last)
        value = words.items[++index];
      if (!set_option(invocation, form, value))
        return false;
    } else if (operands == OPERANDS_COMPILER) {
      const char *target =
          misplaced_target(invocation->arena, word, is_last ? NULL : words.items[index + 1]);
      if (target)
        return reject(invocation, "--target is the compiler's; did you mean '--to %s'?", target);
      APPEND(invocation->arena, &invocation->compiler_arguments, word);
      if (takes_next_word(word) && !is_last)
        APPEND(invocation->arena, &invocation->compiler_arguments, words.items[++index]);
    } else if (word[0] == '-' && !is_divider) {
      return reject_option(invocation, command, word);
    } else if (operands == OPERANDS_PROGRAM) {
      for (index += is_divider; index < words.count; index++)
        APPEND(invocation->arena, &invocation->program, words.items[index]);
    } else if (is_divider) {
      operands = OPERANDS_COMPILER;
    } else {
      APPEND(invocation->arena, &invocation->files, word);
    }
  }
  return imply_format(invocation, command);
}
