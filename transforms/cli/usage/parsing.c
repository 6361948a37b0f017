/* From a command's words to its options and operands. */
#include "transforms/cli/compiler/arguments.h"
#include "transforms/cli/usage/commands.h"

#include <stdlib.h>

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
  return true;
}
