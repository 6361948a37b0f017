/* What a target prints in its own way. The folders images, tasks, networks and pipelines print the
 * rest, and cpu/cpu.h has a form of each part for the targets that need no other. */
#ifndef TRANSFORMS_EMIT_EMITTER_H
#define TRANSFORMS_EMIT_EMITTER_H

#include "transforms/emit/code_file.h"
#include "transforms/emit/target.h"
#include "transforms/rewrite/changes.h"

struct loans;
struct network;
struct process_kind;
struct region_plan;
struct signature;
struct task_printer;

/* For a target with ranks: how a kind of process takes its data along. Each but the last is called
 * only for a kind that can move. */
struct packer {
  const char *include; /* the line that the others need */
  /* What must come before a kind's starter, and the statements in it that pack `weft_instance`. */
  void (*declare_lenders)(struct text *text, const struct process_kind *kind);
  void (*print_packing)(struct text *text, const struct process_kind *kind);
  /* The statement that also packs the state of a DOL process. */
  void (*print_state_packing)(struct text *text, const struct process_kind *kind, const char *type);
  /* Adds the lines of a file's loans to the insertions, and returns the header's part. */
  const char *(*emit_loans)(struct arena *arena, const struct loans *loans, struct cut include,
                            struct insertions *insertions);
};

/* A folder that `weft rewrite -o` fills with these files. */
struct output_folder {
  const char *path;
  const struct translations *translations;
  const char *include_folder, *library; /* Weft's */
};

/* Adds the function NAME_body to `functions`, and sets the code's kernels and device code. */
typedef void image_printer(struct region_code *code, struct text *functions,
                           const struct region_plan *plan, const struct signature *signature);
/* Adds what it needs to the printer's functions and the code's device code, and returns the call
 * that runs the tasks. */
typedef const char *task_call_printer(struct region_code *code, struct task_printer *printer);
/* Ends the body of a function that has `file`, `line` and `obstacle`, and begins the network.
 * Returns the #include lines that this needs. */
typedef const char *network_start_printer(struct text *body, const struct network *network);

struct emitter {
  image_printer *print_images;
  task_call_printer *print_task_call;
  network_start_printer *print_network_start;

  /* Each of these may be NULL. */
  const struct packer *packer;
  const char *code_ending;    /* of NAME.weft.c */
  const char *device_opening; /* of NAME.weft.cu */
  /* Adds the other files that the folder needs, or an error. */
  void (*complete_folder)(struct diagnostics *diagnostics, const struct output_folder *folder,
                          struct changes *changes);
};

#endif
