#include "transforms/project/flags.h"

#include "transforms/network/sites.h"
#include "transforms/rewrite/files.h"
#include "transforms/tasks/find.h"

static struct cut top_of(const struct file *file) {
  return (struct cut){.exists = true, .offset = text_start(file)};
}

static bool has_regions(const struct member *member, const struct function *function) {
  EACH (site, member->sites)
    if (site->function == function)
      return true;
  EACH (plan, member->pipelines)
    if ((*plan)->network && (*plan)->pipeline->loop.function == function)
      return true;
  EACH (images, member->functions)
    if ((*images)->findings.function == function && (*images)->chosen.count)
      return true;
  EACH (tasks, member->tasks)
    if ((*tasks)->function == function && (*tasks)->region_count)
      return true;
  return false;
}

/* The header goes before the first function that needs it, and again where that one may be left out
 * by a conditional. With no place for a line there, it goes at the top of the file. */
static void place_includes(struct member *member) {
  const struct cut top = top_of(member->unit->file);
  EACH (function, member->unit->functions) {
    const struct cut wanted = (*function)->before;
    bool is_included = !has_regions(member, *function);
    EACH (include, member->includes)
      is_included |= !include->arm || (wanted.exists && include->arm == wanted.arm);
    if (!is_included && !wanted.exists)
      member->includes.count = 0;
    if (!is_included)
      APPEND(member->arena, &member->includes, wanted.exists ? wanted : top);
  }
  const struct cut late = member->unit->after_headers; /* where their macros can be tested */
  if (!member->includes.count && member->is_relied_on)
    APPEND(member->arena, &member->includes, late.exists ? late : top);
}

/* A guard in it would become a part of that other file too, which lacks the generated code. */
static const char *includer_of(const struct member *member) {
  EACH (other, member->job->members)
    EACH (path, (*other)->unit->dependencies)
      if (ends_with(*path, ".c") && same_file(*path, member->unit->file->path))
        return (*other)->unit->file->path;
  return NULL;
}

void configure(void *subject) {
  struct member *member = subject;
  place_includes(member);
  if (!member->includes.count)
    return;
  const char *includer = member->job->request->is_out_of_sight ? NULL : includer_of(member);
  if (includer) {
    member->configuration.reason = format(member->arena, "%s includes this file", includer);
    return;
  }
  struct reliance reliance = {.on_plain_char = member->has_pipelines,
                              .from_abroad = member->is_relied_on,
                              .on_assertions = concerns_networks(member->unit)};
  EACH (function, member->functions)
    EACH (plan, (*function)->plans)
      reliance.on_plain_char |= (*plan)->region->evaluation.uses_plain_char;
  EACH (tasks, member->tasks)
    reliance.on_plain_char |= (*tasks)->uses_plain_char;
  member->configuration =
      find_configuration(member->arena, member->unit, member->includes.items[0].offset, reliance);
  /* At the top of the file, nothing has been hidden yet. */
  if (member->configuration.reason) {
    member->includes.count = 0;
    APPEND(member->arena, &member->includes, top_of(member->unit->file));
    member->configuration =
        find_configuration(member->arena, member->unit, member->includes.items[0].offset, reliance);
  }
}

const struct refusal *find_obstacle(struct member *member, const struct units *relied_on) {
  const struct configuration *worst = &member->configuration;
  EACH (unit, *relied_on)
    if (!worst->reason)
      worst = &member_of(member->job, *unit)->configuration;
  return worst->reason
             ? NEW(member->arena, struct refusal, .place = worst->place, .reason = worst->reason)
             : NULL;
}
