/* libxml2 judges the file and resolves its escapes, but keeps no columns. So the places come from a
 * scan for start tags, which in a well-formed file are in the order of the tree. */
#include "analyzer/network/dol/xml.h"

#include <ctype.h>
#include <iconv.h>
#include <libxml/parser.h>
#include <limits.h>
#include <string.h>

static const char SPACES[] = " \t\r\n", CDATA_START[] = "<![CDATA[", CDATA_END[] = "]]>";

struct parsing {
  struct diagnostics *diagnostics;
  struct arena *arena;
  const struct file *file;
  const char *cursor;
  bool has_failed;
};

static struct place place_at(const struct parsing *parsing, const char *at) {
  return (struct place){parsing->file, (size_t)(at - parsing->file->bytes)};
}

/* ---- Scanning ---- */

static const char *after(const char *at, const char *ending) {
  const char *found = strstr(at, ending);
  return found ? found + strlen(ending) : at + strlen(at);
}

/* The next start tag or declaration, or the end of the text. */
static const char *next_markup(const char *at) {
  static const char *const skipped[][2] = {
      {"<!--", "-->"}, {CDATA_START, CDATA_END}, {"<?", "?>"}, {"</", ">"}};
  for (;;) {
    at = strchrnul(at, '<');
    size_t index = 0;
    while (index < COUNT(skipped) && !starts_with(at, skipped[index][0]))
      index++;
    if (index == COUNT(skipped))
      return at;
    at = after(at + strlen(skipped[index][0]), skipped[index][1]);
  }
}

/* Where the next value in a tag starts, or else the tag's end. */
static const char *next_value(const char *at) {
  at += strcspn(at, "\"'>");
  return at + (*at && *at != '>');
}

static const char *after_value(const char *value) {
  return after(value, (char[]){value[-1], 0});
}

static bool is_value(const char *at, const char *before) {
  return at > before && strchr("\"'", at[-1]);
}

/* The start of the value of the tag's attribute with this name, or of the tag's content. */
static const char *seek_in_tag(const char *at, const char *name) {
  for (const char *value = next_value(at); is_value(value, at); value = next_value(at)) {
    const char *end = value - 1;
    while (end > at && strchr("= \t\r\n", end[-1]))
      end--;
    const char *start = end;
    while (start > at && !strchr(": \t\r\n", start[-1]))
      start--;
    if (name && strlen(name) == (size_t)(end - start) && starts_with(start, name))
      return value + strspn(value, SPACES);
    at = after_value(value);
  }
  return after(at, ">");
}

struct place place_in_passage(struct xml_text passage, size_t index) {
  const char *bytes = passage.place.file->bytes, *at = bytes + passage.place.offset;
  for (bool is_literal = false; *at;) {
    const char *bracket = is_literal ? CDATA_END : CDATA_START;
    if (starts_with(at, bracket)) {
      at += strlen(bracket);
      is_literal = !is_literal;
    } else if (!is_literal && starts_with(at, "<!--")) {
      at = after(at, "-->");
    } else if (starts_with(at, "\r\n")) {
      at++;
    } else if (index--) {
      at = !is_literal && *at == '&' ? after(at, ";") : at + 1;
    } else {
      break;
    }
  }
  return (struct place){passage.place.file, (size_t)(at - bytes)};
}

/* ---- The tree ---- */

static const char *local_name(struct arena *arena, const xmlChar *name) {
  const char *colon = strrchr((const char *)name, ':'); /* an undeclared prefix is still there */
  return format(arena, "%s", colon ? colon + 1 : (const char *)name);
}

static const char *text_among(struct arena *arena, const xmlNode *first) {
  struct text text = {.arena = arena};
  for (const xmlNode *node = first; node; node = node->next)
    if (node->type == XML_TEXT_NODE || node->type == XML_CDATA_SECTION_NODE)
      text_print(&text, "%s", (const char *)node->content);
  return text_string(&text);
}

static const char *trimmed(struct arena *arena, const char *text) {
  return phrase_string(arena, trim(text, text + strlen(text)));
}

static const struct element *convert(struct parsing *parsing, const xmlNode *node) {
  struct arena *arena = parsing->arena;
  const char *tag = next_markup(parsing->cursor);
  while (starts_with(tag, "<!"))
    tag = next_markup(tag + 1);
  parsing->cursor = seek_in_tag(tag, NULL);
  struct element *element =
      NEW(arena, struct element, local_name(arena, node->name), place_at(parsing, tag),
          .content = {text_among(arena, node->children), place_at(parsing, parsing->cursor)});
  for (const xmlAttr *attribute = node->properties; attribute; attribute = attribute->next) {
    const char *name = local_name(arena, attribute->name);
    const struct xml_text value = {trimmed(arena, text_among(arena, attribute->children)),
                                   place_at(parsing, seek_in_tag(tag, name))};
    APPEND(arena, &element->attributes, (struct attribute){name, value});
  }
  for (const xmlNode *child = node->children; child; child = child->next)
    if (child->type == XML_ELEMENT_NODE)
      APPEND(arena, &element->children, convert(parsing, child));
  return element;
}

/* ---- Parsing ---- */

static void note_error(void *context, const xmlError *error) {
  struct parsing *parsing = context;
  if (parsing->has_failed || error->level < XML_ERR_ERROR || error->domain == XML_FROM_NAMESPACE)
    return;
  const char *at = parsing->file->bytes + text_start(parsing->file);
  for (int line = 1; line < error->line && *at; line++)
    at = after(at, "\n");
  for (int column = 1; column < error->int2 && *at && *at != '\n'; column += (*at & 0xC0) != 0x80)
    at++;
  const char *message = error->message ? error->message : "it cannot be read";
  diagnose(parsing->diagnostics, SEVERITY_ERROR, place_at(parsing, at), "malformed XML: %.*s",
           (int)strcspn(message, "\n"), message);
  parsing->has_failed = true;
}

static const char *wide_encoding(const struct file *file) {
  const char *bytes = file->bytes;
  if (file->size < 2)
    return NULL;
  if (starts_with(bytes, "\xFF\xFE") || (bytes[0] && !bytes[1]))
    return "UTF-16LE";
  return starts_with(bytes, "\xFE\xFF") || (!bytes[0] && bytes[1]) ? "UTF-16BE" : NULL;
}

/* So that messages can quote it. It ends at the first fault, which the parser then reports. */
static const struct file *in_utf8(struct arena *arena, const struct file *file,
                                  const char *encoding) {
  iconv_t converter = iconv_open("UTF-8", encoding);
  if ((intptr_t)converter == -1)
    return file;
  size_t left = file->size, room = 2 * file->size;
  char *from = (char *)file->bytes, *bytes = arena_allocate(arena, room + 1), *to = bytes;
  iconv(converter, &from, &left, &to, &room);
  iconv_close(converter);
  return NEW(arena, struct file, .path = file->path, .bytes = bytes, .size = (size_t)(to - bytes));
}

/* Declarations are refused before the parser sees them, since entities can grow without bound. */
static bool is_safe(const struct parsing *parsing) {
  const char *at = next_markup(parsing->file->bytes);
  if (starts_with(at, "<!DOCTYPE"))
    at = next_markup(at + 1);
  const bool declares = starts_with(at, "<!") && isupper((unsigned char)at[2]);
  const bool is_text = strlen(parsing->file->bytes) == parsing->file->size;
  if (declares)
    diagnose(parsing->diagnostics, SEVERITY_ERROR, place_at(parsing, at),
             "entities and other declarations are not read; use a <variable>");
  else if (!is_text || parsing->file->size > INT_MAX)
    diagnose(parsing->diagnostics, SEVERITY_ERROR, (struct place){0},
             "%s is not XML in UTF-8 or UTF-16", parsing->file->path);
  else if (!*at)
    diagnose(parsing->diagnostics, SEVERITY_ERROR, place_at(parsing, parsing->file->bytes),
             "malformed XML: there is no element");
  else
    return true;
  return false;
}

const struct element *parse_xml(struct diagnostics *diagnostics, const struct file *file) {
  const char *encoding = wide_encoding(file);
  if (encoding)
    file = in_utf8(diagnostics->arena, file, encoding);
  struct parsing parsing = {diagnostics, diagnostics->arena, file, file->bytes, false};
  if (!is_safe(&parsing))
    return NULL;
  /* People leave blank lines before the declaration, and editors change the encoding under it. */
  const char *start = file->bytes + text_start(file);
  const bool is_utf8 = encoding || start > file->bytes || xmlCheckUTF8((const xmlChar *)start);
  char *text = format(parsing.arena, "%s", start), *declaration = text + strspn(text, SPACES);
  if (is_utf8 && starts_with(declaration, "<?xml ") && strstr(declaration, "?>"))
    for (char *at = declaration, *end = strstr(at, "?>") + 2; at < end; at++)
      *at = *at == '\n' ? '\n' : ' ';
  /* The handler's parameter is const only since libxml2 2.12. */
  xmlSetStructuredErrorFunc(&parsing, (xmlStructuredErrorFunc)note_error);
  xmlDoc *document = xmlReadMemory(text, (int)strlen(text), NULL, NULL, XML_PARSE_NONET);
  xmlSetStructuredErrorFunc(NULL, NULL);
  if (!document)
    note_error(&parsing, &(xmlError){.level = XML_ERR_FATAL});
  const struct element *root =
      parsing.has_failed ? NULL : convert(&parsing, xmlDocGetRootElement(document));
  xmlFreeDoc(document);
  return root;
}

/* ---- Questions ---- */

const struct xml_text *find_attribute(const struct element *element, const char *name) {
  EACH (attribute, element->attributes)
    if (equal(attribute->name, name))
      return &attribute->value;
  return NULL;
}

const struct xml_text *require_attribute(struct diagnostics *diagnostics,
                                         const struct element *element, const char *name) {
  const struct xml_text *value = find_attribute(element, name);
  if (value && *value->text)
    return value;
  diagnose(diagnostics, SEVERITY_ERROR, element->place, "<%s> needs a '%s'", element->tag, name);
  return NULL;
}

const struct element *find_child(const struct element *element, const char *tag) {
  EACH (child, element->children)
    if (equal((*child)->tag, tag))
      return *child;
  return NULL;
}
