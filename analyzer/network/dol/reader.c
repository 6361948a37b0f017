/* Declarations first, then connections, which refer to them by their flattened names. */
#include "analyzer/network/dol/reader.h"

#include "analyzer/base/suggestion.h"
#include "analyzer/network/dol/flatten.h"
#include "analyzer/network/dol/vocabulary.h"

#include <stdlib.h>
#include <string.h>

struct port {
  const struct element *element;
  struct owner *owner;
  bool is_input;
  const struct element *connection; /* NULL until it has one */
};

/* A process or a channel. */
struct owner {
  const struct element *element;
  bool is_process;
  int number;
  struct map ports;
};

struct reading {
  struct diagnostics *diagnostics;
  struct arena *arena;
  struct dol_application *application;
  struct network *network;
  struct map owners, kinds, sources; /* by name */
  struct strings owner_names;
  struct {
    LIST(struct port *);
  } ports;
};

/* The first error ends the reading, since an iterator would repeat it. */
PRINTF_LIKE(3)
static bool fail(const struct reading *reading, struct place place, const char *pattern, ...) {
  diagnose(reading->diagnostics, SEVERITY_ERROR, place, "%s", FORMATTED(reading->arena, pattern));
  return false;
}

static bool point_at_other(const struct reading *reading, const struct element *other) {
  diagnose(reading->diagnostics, SEVERITY_NOTE, other->place, "this is the other one");
  return false;
}

/* An absent type counts as the first. */
static bool read_type(const struct reading *reading, const struct element *element,
                      const char *first, const char *second, bool *is_second) {
  const struct xml_text *type = find_attribute(element, "type");
  *is_second = type && !strcasecmp(type->text, second);
  return !type || *is_second || !strcasecmp(type->text, first) ||
         fail(reading, type->place, "the type of a <%s> is '%s' or '%s'", element->tag, first,
              second);
}

/* ---- Declarations ---- */

static bool declare_port(struct reading *reading, struct owner *owner,
                         const struct element *element) {
  struct port *port = NEW(reading->arena, struct port, .element = element, .owner = owner);
  void **slot = map_name_slot(reading->arena, &owner->ports, element->name);
  if (*slot)
    return fail(reading, element->place, "'%s' has two ports named '%s'", owner->element->name,
                element->name);
  *slot = port;
  APPEND(reading->arena, &reading->ports, port);
  return read_type(reading, element, "output", "input", &port->is_input);
}

static bool declare_owner(struct reading *reading, const struct element *element, size_t number) {
  void **slot = map_name_slot(reading->arena, &reading->owners, element->name);
  const struct owner *other = *slot;
  if (other && other->element->place.offset == element->place.offset)
    return fail(reading, element->place,
                "'%s' is declared twice; <append> each iterator's variable to its name",
                element->name);
  if (other)
    return fail(reading, element->place, "'%s' is declared twice", element->name) ||
           point_at_other(reading, other->element);
  struct owner *owner = *slot = NEW(reading->arena, struct owner, element,
                                    equal(element->tag, "process"), .number = (int)number);
  APPEND(reading->arena, &reading->owner_names, element->name);
  EACH (child, element->children)
    if (equal((*child)->tag, "port") && !declare_port(reading, owner, *child))
      return false;
  return true;
}

static struct dol_source *declare_source(struct reading *reading, const struct element *element) {
  const struct xml_text *location = find_attribute(element, "location");
  void **slot = map_name_slot(reading->arena, &reading->sources, location->text);
  bool is_cpp;
  if (!read_type(reading, element, "c", "c++", &is_cpp))
    return NULL;
  if (!*slot) {
    *slot = NEW(reading->arena, struct dol_source, location->text, .place = location->place);
    APPEND(reading->arena, &reading->application->sources, *slot);
  }
  struct dol_source *source = *slot;
  source->is_cpp |= is_cpp;
  return source;
}

static bool declare_process(struct reading *reading, const struct element *element) {
  struct dol_application *application = reading->application;
  const char *basename = element->basename;
  struct dol_source *source = declare_source(reading, find_child(element, "source"));
  if (!source || !declare_owner(reading, element, reading->network->processes.count))
    return false;
  if (*basename && !is_identifier(basename))
    return fail(reading, element->place, "'%s_fire' cannot be the name of a function", basename);
  void **slot = map_name_slot(reading->arena, &reading->kinds, basename);
  if (!*slot) {
    *slot = NEW(reading->arena, struct dol_kind, {.name = basename}, (int)application->kinds.count,
                element->place, .source = source);
    APPEND(reading->arena, &application->kinds, *slot);
  }
  const struct dol_kind *kind = *slot;
  if (kind->source != source)
    return fail(reading, element->place, "another '%s' has its source in %s", basename,
                kind->source->location);
  struct process process = {.name = element->name, .kind = &kind->kind, .place = element->place};
  EACH (index, element->indices)
    APPEND(reading->arena, &process.indices, *index);
  APPEND(reading->arena, &reading->network->processes, process);
  return true;
}

static int64_t size_in(const struct element *element, const char *name) {
  const struct xml_text *size = find_attribute(element, name);
  return size ? strtol(size->text, NULL, 10) : 1;
}

static bool declare_channel(struct reading *reading, const struct element *element) {
  const int64_t size = size_in(element, "size"), capacity = size * size_in(element, "tokensize");
  bool has_windows; /* any channel can have them */
  if (!read_type(reading, element, "fifo", "wfifo", &has_windows) ||
      !declare_owner(reading, element, reading->network->channels.count))
    return false;
  struct port *const *ports = &reading->ports.items[reading->ports.count - 2];
  if (ports[0]->is_input == ports[1]->is_input)
    return fail(reading, element->place, "'%s' needs one input and one output", element->name);
  if (size < 1 || capacity < 1 || capacity > WEFT_CAPACITY_LIMIT)
    return fail(reading, find_attribute(element, "size")->place,
                "the size and the tokensize of '%s' must be positive, and make at most %d bytes",
                element->name, WEFT_CAPACITY_LIMIT);
  APPEND(reading->arena, &reading->network->channels,
         (struct channel){element->name, element->place, capacity, NOBODY, .reader = NOBODY});
  return true;
}

static int compare_elements(const void *first, const void *second) {
  const struct element *a = *(const struct element *const *)first;
  const struct element *b = *(const struct element *const *)second;
  const int order = strcmp(a->name, b->name);
  return order ? order : (a->place.offset > b->place.offset) - (a->place.offset < b->place.offset);
}

static bool read_declarations(struct reading *reading, const struct element *root) {
  struct {
    LIST(const struct element *);
  } processes = {0};
  EACH (child, root->children)
    if (equal((*child)->tag, "process"))
      APPEND(reading->arena, &processes, *child);
  if (!processes.items)
    return fail(reading, root->place, "the network has no process");
  qsort(processes.items, processes.count, sizeof *processes.items, compare_elements);
  EACH (process, processes)
    if (!declare_process(reading, *process))
      return false;
  EACH (child, root->children)
    if (equal((*child)->tag, "sw_channel") && !declare_channel(reading, *child))
      return false;
  return true;
}

/* ---- Connections ---- */

static const char *port_text(const struct reading *reading, const struct port *port) {
  return format(reading->arena, "the %s '%s' of '%s'", port->is_input ? "input" : "output",
                port->element->name, port->owner->element->name);
}

/* `end` is an origin or a target. */
static struct port *find_port(const struct reading *reading, const struct element *end) {
  const struct element *wanted = find_child(end, "port");
  const struct owner *owner = map_find_name(&reading->owners, end->name);
  if (!owner) {
    fail(reading, end->place, "there is no process or channel '%s'%s", end->name,
         hint_among(reading->arena, end->name, &reading->owner_names));
    return NULL;
  }
  struct port *port = map_find_name(&owner->ports, wanted->name);
  if (port)
    return port;
  struct strings names = {0};
  EACH (other, reading->ports)
    if ((*other)->owner == owner)
      APPEND(reading->arena, &names, (*other)->element->name);
  fail(reading, wanted->place, "'%s' has no port '%s'%s", end->name, wanted->name,
       hint_among(reading->arena, wanted->name, &names));
  return NULL;
}

static bool occupy(const struct reading *reading, struct port *port,
                   const struct element *connection) {
  if (port->connection)
    return fail(reading, connection->place,
                "%s is connected twice; a channel has one writer and one reader",
                port_text(reading, port)) ||
           point_at_other(reading, port->connection);
  port->connection = connection;
  return true;
}

static bool read_connection(const struct reading *reading, const struct element *connection) {
  struct port *origin = find_port(reading, find_child(connection, "origin"));
  struct port *target = origin ? find_port(reading, find_child(connection, "target")) : NULL;
  if (!target)
    return false;
  const bool writes = origin->owner->is_process;
  if (writes == target->owner->is_process)
    return fail(reading, connection->place, "this joins two %s; it needs a process and a channel",
                writes ? "processes" : "channels");
  if (origin->is_input || !target->is_input)
    return fail(reading, connection->place,
                "this goes against the flow, from %s to %s; an origin is an output, and a target "
                "an input",
                port_text(reading, origin), port_text(reading, target));
  if (!occupy(reading, origin, connection) || !occupy(reading, target, connection))
    return false;
  const struct port *port = writes ? origin : target;
  const int number = (writes ? target : origin)->owner->number;
  struct channel *channel = &reading->network->channels.items[number];
  *(writes ? &channel->writer : &channel->reader) = port->owner->number;
  APPEND(reading->arena, &reading->network->processes.items[port->owner->number].ports,
         (struct named_port){port->element->name, number});
  return true;
}

static int compare_ports(const void *first, const void *second) {
  return strcmp(((const struct named_port *)first)->name,
                ((const struct named_port *)second)->name);
}

static bool read_connections(const struct reading *reading, const struct element *root) {
  EACH (child, root->children)
    if (equal((*child)->tag, "connection") && !read_connection(reading, *child))
      return false;
  EACH (port, reading->ports)
    if (!(*port)->connection)
      return fail(reading, (*port)->element->place, "%s is not connected",
                  port_text(reading, *port));
  EACH (process, reading->network->processes)
    if (process->ports.items)
      qsort(process->ports.items, process->ports.count, sizeof(struct named_port), compare_ports);
  return true;
}

bool read_dol_network(struct diagnostics *diagnostics, const struct file *file,
                      struct dol_application *application) {
  const struct element *root = flatten_dol(diagnostics, file, "processnetwork");
  if (!root || !check_vocabulary(diagnostics, root))
    return false;
  *application = (struct dol_application){.network = NEW(diagnostics->arena, struct network,
                                                         root->name ? root->name : "network",
                                                         .place = root->place)};
  struct reading reading = {diagnostics, diagnostics->arena, application,
                            .network = application->network};
  return read_declarations(&reading, root) && read_connections(&reading, root);
}
