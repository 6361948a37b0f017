/* What the files that find a function's conduct share. */
#ifndef ANALYZER_NETWORK_CONDUCT_WALK_H
#define ANALYZER_NETWORK_CONDUCT_WALK_H

#include "analyzer/network/conduct.h"

struct walk {
  struct conducts *conducts;
  struct arena *arena;
  struct bounder *bounder;
  const struct function *function;
  const struct statement *statement;
  struct conduct *conduct;
  struct map contents; /* struct leads, by own memory */
  struct map noted;    /* deeds */
  int64_t deepest_callee;
  bool has_grown, is_finishing;
};

/* leads.c */
bool add_lead(struct walk *walk, struct leads *leads, struct lead lead);
void add_leads(struct walk *walk, struct leads *leads, struct leads more);
struct leads one_lead(struct walk *walk, struct lead lead);
struct leads unknown_lead(struct walk *walk);
struct leads own_lead(struct walk *walk, const void *own);
struct leads moved_leads(struct walk *walk, struct leads leads, struct interval bytes);
struct leads offset_leads(struct walk *walk, struct leads leads, struct byte_offsets offsets);
struct interval leading_bytes(struct walk *walk, struct interval count);
/* From the addresses of objects of a type to all their bytes. */
struct leads spanning_leads(struct walk *walk, struct leads leads, const struct type *type);
struct leads loaded_leads(struct walk *walk, struct leads places);
/* Everything that can be reached by one load or more. */
struct leads leads_beyond(struct walk *walk, struct leads places);
/* A pointer in memory may be moved by any later statement, so its offset is forgotten. */
void keep_pointers(struct walk *walk, struct leads places, struct leads pointers);

/* deeds.c */
void add_habits(struct walk *walk, unsigned habits, struct place blocking);
void note_deeds(struct walk *walk, struct leads leads, unsigned usage, struct place place);
void note_lvalue_access(struct walk *walk, struct leads places, const struct expression *lvalue,
                        unsigned usage);

/* calls.c */
struct leads leads_of_call(struct walk *walk, const struct expression *expression);

/* code.c */
struct leads parameter_lead(struct walk *walk, const struct variable *parameter);
/* One that still leads nowhere at the end has come as bytes, through a channel perhaps. */
struct leads leads_of_pointer(struct walk *walk, const struct expression *pointer);
struct leads leads_of_place(struct walk *walk, const struct expression *lvalue);
struct leads leads_of_value(struct walk *walk, const struct expression *expression);
void follow_leads_in(struct walk *walk, const struct statement *statement);

#endif
