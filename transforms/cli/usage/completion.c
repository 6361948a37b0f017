/* What may come next on a command line. weft.bash asks, and offers the answer. */
#include "transforms/cli/compiler/words.h"
#include "transforms/cli/inputs/platforms.h"
#include "transforms/cli/usage/commands.h"
#include "transforms/rewrite/files.h"

#include <string.h>

struct offer {
  struct invocation *invocation;
  const char *typed; /* of the word, or of the value after its `=` */
  struct strings words;
  enum referent otherwise; /* if none of them fits */
};

static void offer_word(struct offer *offer, const char *word) {
  if (starts_with(word, offer->typed))
    add_string(offer->invocation->arena, &offer->words, word);
}

static void offer_commands(struct offer *offer) {
  for (const struct command *command = commands; command->name; command++)
    offer_word(offer, command->name);
}

static void offer_options(struct offer *offer, option_set accepted, bool only_long) {
  for (enum option option = 0; option < OPTION_COUNT; option++) {
    const struct option_form *form = &option_forms[option];
    if (!has_option(accepted, option))
      continue;
    if (!only_long || is_long_option(form->name))
      offer_word(offer, form->name);
    if (!only_long && form->short_name)
      offer_word(offer, form->short_name);
  }
}

static void offer_values(struct offer *offer, const struct option_form *form) {
  offer->otherwise = form->referent == REFERENT_TARGET ? REFERENT_NONE : form->referent;
  for (const struct listed_value *choice = choices_of(offer->invocation->arena, form);
       choice && choice->name; choice++)
    offer_word(offer, choice->name);
  if (form->referent != REFERENT_PLATFORM)
    return;
  const struct strings platforms = installed_platforms(offer->invocation);
  EACH (platform, platforms)
    offer_word(offer, *platform);
}

/* ---- Where the cursor is ---- */

struct position {
  option_set accepted;
  bool only_long;                    /* the short options are a compiler's */
  const struct option_form *awaited; /* whose value is due, or NULL */
};

static struct position position_after(struct strings words, option_set accepted,
                                      enum operands operands) {
  struct position position = {accepted, .only_long = operands == OPERANDS_COMPILER};
  EACH (word, words) {
    const char *attached;
    const struct option_form *form = find_option(*word, accepted, &attached);
    if (position.awaited)
      position.awaited = NULL;
    else if (form && (!position.only_long || is_long_option(*word)))
      position.awaited = form->value && !attached ? form : NULL;
    else if (operands == OPERANDS_PROGRAM)
      return (struct position){0};
    else
      position.only_long |= equal(*word, "--");
  }
  return position;
}

/* False if the word is no option's value. */
static bool complete_value(struct offer *offer, struct position position) {
  const struct option_form *form = position.awaited;
  if (!form && is_long_option(offer->typed)) {
    const char *attached;
    form = find_option(offer->typed, position.accepted, &attached);
    if (!attached)
      return false;
    offer->typed = attached;
  }
  if (form)
    offer_values(offer, form);
  return form;
}

static void complete_argument(struct offer *offer, const struct command *command,
                              struct strings before) {
  const struct position position = position_after(before, command->options, command->operands);
  if (complete_value(offer, position))
    return;
  offer->otherwise = REFERENT_FILE;
  if (*offer->typed == '-')
    offer_options(offer, position.accepted, position.only_long);
}

static void complete_command(struct offer *offer, struct strings before) {
  if (complete_value(offer, position_after(before, EVERY_OPTION, OPERANDS_FILES)))
    return;
  offer_commands(offer);
  offer_word(offer, "help");
  if (*offer->typed == '-')
    offer_options(offer, WITH(HELP) | WITH(VERSION), true);
}

void print_completions(struct invocation *invocation, const char *line, const char *stub) {
  struct arena *arena = invocation->arena;
  /* A mark at the cursor keeps the last word, even if that is still empty. */
  struct strings words = split_words(arena, format(arena, "%s$", line));
  const char *marked = words.items[--words.count];
  struct offer offer = {invocation, .typed = arena_string(arena, marked, strlen(marked) - 1)};
  const char *program = take_first_operand(&words);
  const char *name =
      program && equal(base_name(program), "weft-cc") ? "cc" : take_first_operand(&words);
  if (!name)
    complete_command(&offer, words);
  else if (find_command(name))
    complete_argument(&offer, find_command(name), words);
  else if (equal(name, "help") && !words.count)
    offer_commands(&offer);

  puts(offer.otherwise == REFERENT_NONE     ? "nothing"
       : offer.otherwise == REFERENT_FOLDER ? "folders"
                                            : "files");
  /* Where `=` does not part words, the stub holds the option's name too. */
  const int kept = ends_with(stub, offer.typed) ? (int)(strlen(stub) - strlen(offer.typed)) : 0;
  EACH (word, offer.words)
    printf("%.*s%s\n", kept, stub, *word);
}
