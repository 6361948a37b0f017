/* Errors for a mistyped command, option or value, with what was probably meant. */
#include "analyzer/base/suggestion.h"
#include "transforms/cli/usage/commands.h"

#include <string.h>

enum { SHORT_WORD = 3 };

/* The words that the user may have aimed at. */
struct lexicon {
  struct arena *arena;
  struct strings spellings;
  struct strings meanings; /* one for each */
};

static void add_spelling(struct lexicon *lexicon, const char *spelling, const char *meaning) {
  if (!spelling)
    return;
  APPEND(lexicon->arena, &lexicon->spellings, spelling + strspn(spelling, "-"));
  APPEND(lexicon->arena, &lexicon->meanings, meaning);
}

/* NULL unless the word begins exactly one spelling. */
static const char *sole_extension(const char *typed, const struct strings *spellings) {
  const char *found = NULL;
  int count = 0;
  EACH (spelling, *spellings)
    if (starts_with(*spelling, typed)) {
      found = *spelling;
      count++;
    }
  return count == 1 ? found : NULL;
}

/* Dashes do not count. NULL if nothing is near. Short words are all near each other, so they must
 * also begin alike. */
static const char *meaning_of(const struct lexicon *lexicon, const char *word) {
  const char *typed = word + strspn(word, "-");
  const char *found = sole_extension(typed, &lexicon->spellings);
  found = found ? found : nearest_word(typed, &lexicon->spellings);
  if (found && strlen(typed) <= SHORT_WORD && strncasecmp(found, typed, 1) != 0)
    return NULL;
  EACH (spelling, lexicon->spellings)
    if (*spelling == found)
      return lexicon->meanings.items[spelling - lexicon->spellings.items];
  return NULL;
}

static const char *question(struct arena *arena, const char *meant) {
  return format(arena, "; did you mean '%s'?", meant);
}

bool reject_choice(struct invocation *invocation, const struct option_form *form,
                   const char *word) {
  struct arena *arena = invocation->arena;
  struct lexicon lexicon = {.arena = arena};
  const struct listed_value *choices = choices_of(arena, form);
  for (const struct listed_value *choice = choices; choice->name; choice++) {
    add_spelling(&lexicon, choice->name, choice->name);
    add_spelling(&lexicon, choice->guess, choice->name);
  }
  const char *meant = meaning_of(&lexicon, word);
  return reject(invocation, "%s takes %s, not '%s'%s", form->name, list_choices(arena, choices),
                word, meant ? question(arena, meant) : "");
}

/* ---- Options ---- */

static struct lexicon option_lexicon(struct arena *arena, option_set accepted) {
  struct lexicon lexicon = {.arena = arena};
  for (enum option option = 0; option < OPTION_COUNT; option++) {
    const struct option_form *form = &option_forms[option];
    if (!has_option(accepted, option))
      continue;
    add_spelling(&lexicon, is_long_option(form->name) ? form->name : NULL, form->name);
    add_spelling(&lexicon, form->guess, form->name);
  }
  return lexicon;
}

/* The commands that have an option of this very name, as a list; it may be empty. */
static const char *owners_of(struct arena *arena, const char *name) {
  struct text owners = {.arena = arena};
  for (const struct command *command = commands; command->name; command++) {
    const char *attached;
    if (find_option(name, command->options, &attached) && !attached &&
        (command->operands != OPERANDS_COMPILER || is_long_option(name)))
      text_join(&owners, ", ", "%s", command->name);
  }
  return text_string(&owners);
}

/* A word with one dash is more likely a compiler's than a slip, and one that another command has is
 * no slip either. So those get a suggestion only if they are spelt right. */
static const char *advice_on_option(struct arena *arena, const struct command *command,
                                    const char *name) {
  const struct lexicon lexicon = option_lexicon(arena, command ? command->options : EVERY_OPTION);
  const char *meant = meaning_of(&lexicon, name), *owners = owners_of(arena, name);
  if (meant && (has_string(&lexicon.spellings, name + strspn(name, "-")) ||
                (is_long_option(name) && !*owners)))
    return question(arena, meant);
  if (*owners)
    return format(arena, "; it is for weft %s", owners);
  if (!command)
    return "; `weft help` lists the commands";
  if (command->operands == OPERANDS_PROGRAM)
    return "; the program's own go after --";
  return format(arena, "; compiler flags go after --, and `weft help %s` lists the options",
                command->name);
}

bool reject_option(struct invocation *invocation, const struct command *command, const char *word) {
  struct arena *arena = invocation->arena;
  const char *name = is_long_option(word) ? arena_string(arena, word, strcspn(word, "=")) : word;
  return reject(invocation, "%s no option '%s'%s",
                command ? format(arena, "weft %s has", command->name) : "there is", name,
                advice_on_option(arena, command, name));
}

/* ---- Commands ---- */

/* NULL unless the word is a long option that needs a command, less its dashes. */
static const char *advice_on_undashed(struct arena *arena, const char *word) {
  const char *name = format(arena, "--%s", word), *owners = owners_of(arena, name);
  if (!*owners || equal(name, option_forms[OPTION_VERSION].name))
    return NULL;
  return format(arena, "; '%s' is an option of weft %s", name, owners);
}

bool reject_command(struct invocation *invocation, const char *word) {
  struct lexicon lexicon = {.arena = invocation->arena};
  for (const struct command *command = commands; command->name; command++)
    add_spelling(&lexicon, command->name, command->name);
  add_spelling(&lexicon, "help", "help");
  add_spelling(&lexicon, "--version", "--version");
  const char *meant = strchr(word, '.') ? NULL : meaning_of(&lexicon, word);
  const char *advice = advice_on_undashed(invocation->arena, word);
  if (!advice)
    advice = meant ? question(invocation->arena, meant) : "; `weft help` lists them";
  return reject(invocation, "there is no command '%s'%s", word, advice);
}
