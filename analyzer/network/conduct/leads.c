/* Where pointers may lead, as they are moved, loaded and stored. */
#include "analyzer/network/conduct/walk.h"

enum { LEAD_LIMIT = 64 };

bool add_lead(struct walk *walk, struct leads *leads, struct lead lead) {
  if (leads->count >= LEAD_LIMIT)
    lead.offsets = lead.onward = (struct byte_offsets){0};
  const bool is_new = !CONTAINS(*leads, lead);
  if (is_new)
    APPEND(walk->arena, leads, lead);
  return is_new;
}

void add_leads(struct walk *walk, struct leads *leads, struct leads more) {
  EACH (lead, more)
    add_lead(walk, leads, *lead);
}

struct leads one_lead(struct walk *walk, struct lead lead) {
  struct leads leads = {0};
  lead.offsets.bytes = exact_interval(walk->bounder, 0);
  add_lead(walk, &leads, lead);
  return leads;
}

struct leads unknown_lead(struct walk *walk) {
  return one_lead(walk, (struct lead){.kind = ROOT_UNKNOWN});
}

struct leads own_lead(struct walk *walk, const void *own) {
  return one_lead(walk, (struct lead){.kind = ROOT_OWN, .own = own});
}

struct leads offset_leads(struct walk *walk, struct leads leads, struct byte_offsets offsets) {
  struct leads result = {0};
  EACH (each, leads) {
    struct lead lead = *each;
    if (!lead.loads && lead.kind != ROOT_OWN)
      lead.offsets = added_offsets(walk->bounder, lead.offsets, offsets);
    if (lead.loads == 1)
      lead.onward = added_offsets(walk->bounder, lead.onward, offsets);
    add_lead(walk, &result, lead);
  }
  return result;
}

struct leads moved_leads(struct walk *walk, struct leads leads, struct interval bytes) {
  return offset_leads(walk, leads, (struct byte_offsets){.bytes = bytes});
}

struct interval leading_bytes(struct walk *walk, struct interval count) {
  struct bounder *bounder = walk->bounder;
  return (struct interval){
      exact_interval(bounder, 0).low,
      combine_intervals(bounder, OPERATOR_SUBTRACT, count, exact_interval(bounder, 1)).high};
}

struct leads spanning_leads(struct walk *walk, struct leads leads, const struct type *type) {
  const struct interval size = exact_interval(walk->bounder, type->size);
  return moved_leads(walk, leads,
                     leading_bytes(walk, type->size > 0 ? size : (struct interval){0}));
}

static struct leads *contents_of(struct walk *walk, const void *own) {
  void **slot = map_address_slot(walk->arena, &walk->contents, own);
  return *slot ? *slot : (*slot = NEW(walk->arena, struct leads, 0));
}

static bool is_global_pointer(struct lead place) {
  return place.kind == ROOT_GLOBAL && !place.loads && place.global->type->kind == TYPE_POINTER;
}

/* Such a variable holds what the function stores there, as well as what it held before. */
static void add_stored(struct walk *walk, struct leads *leads, const struct variable *global) {
  EACH (store, walk->conduct->stores)
    if (is_global_pointer(store->place) && store->place.global == global)
      add_lead(walk, leads, store->pointer);
}

struct leads loaded_leads(struct walk *walk, struct leads places) {
  struct leads result = {0};
  EACH (each, places) {
    struct lead lead = *each;
    if (is_global_pointer(lead))
      add_stored(walk, &result, lead.global);
    lead.loads += lead.loads < DEEP;
    if (lead.loads == 1)
      lead.onward = (struct byte_offsets){.bytes = exact_interval(walk->bounder, 0)};
    if (lead.kind == ROOT_OWN)
      add_leads(walk, &result, *contents_of(walk, lead.own));
    else
      add_lead(walk, &result, lead);
  }
  return result;
}

struct leads leads_beyond(struct walk *walk, struct leads places) {
  struct leads all = loaded_leads(walk, places);
  for (size_t count = 0; count != all.count;) {
    count = all.count;
    add_leads(walk, &all, loaded_leads(walk, moved_leads(walk, all, (struct interval){0})));
  }
  return all;
}

static void add_store(struct walk *walk, struct store store) {
  if (CONTAINS(walk->conduct->stores, store))
    return;
  APPEND(walk->arena, &walk->conduct->stores, store);
  walk->has_grown |= is_global_pointer(store.place);
}

void keep_pointers(struct walk *walk, struct leads places, struct leads pointers) {
  pointers = moved_leads(walk, pointers, (struct interval){0});
  EACH (place, places)
    EACH (pointer, pointers)
      if (place->kind == ROOT_OWN)
        walk->has_grown |= add_lead(walk, contents_of(walk, place->own), *pointer);
      else if (place->kind == ROOT_PARAMETER || place->kind == ROOT_GLOBAL)
        add_store(walk, (struct store){*place, *pointer});
}
