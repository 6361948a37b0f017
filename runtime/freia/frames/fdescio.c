/* The parser of fdescio, the original library's description of channels:
 *
 *     file    = { NAME "{" { setting } "}" }
 *     setting = NAME "=" VALUE
 *
 * A value is quoted, or else runs to a semicolon, a closing brace, a comment or the end of its
 * line. Blanks, semicolons and # comments may stand between any of these. */
#include "runtime/freia/failure.h"
#include "runtime/freia/frames/location.h"

#include <ctype.h>
#include <string.h>
#include <strings.h>

struct text {
  const char *start;
  int length;
};

struct parser {
  const char *start, *at, *end;
  char place[32]; /* what place_of() returned last */
};

/* "fdescio:LINE", for a message. */
static const char *place_of(struct parser *parser) {
  int line = 1;
  for (const char *at = parser->start; at < parser->at; at++)
    line += *at == '\n' || (*at == '\r' && (at + 1 == parser->end || at[1] != '\n'));
  snprintf(parser->place, sizeof parser->place, "fdescio:%d", line);
  return parser->place;
}

static bool is_word(struct text text, const char *word) {
  return strlen(word) == (size_t)text.length && strncasecmp(text.start, word, text.length) == 0;
}

/* ---- Tokens ---- */

static bool is_at(const struct parser *parser, const char *characters) {
  return parser->at < parser->end && strchr(characters, *parser->at);
}

static bool accept(struct parser *parser, const char *characters) {
  const bool found = is_at(parser, characters);
  parser->at += found;
  return found;
}

static struct text take_until(struct parser *parser, const char *stops) {
  const char *start = parser->at;
  while (parser->at < parser->end && !is_at(parser, stops))
    parser->at++;
  return (struct text){start, (int)(parser->at - start)};
}

static void skip_separators(struct parser *parser) {
  do {
    if (is_at(parser, "#"))
      take_until(parser, "\r\n");
  } while (accept(parser, " \t\r\n\f\v;"));
}

static bool expect(struct parser *parser, const char *character) {
  skip_separators(parser);
  return accept(parser, character) || FAIL(false, place_of(parser), "expected '%s'", character);
}

static bool take_name(struct parser *parser, const char *expected, struct text *name) {
  const char *start = parser->at;
  while (parser->at < parser->end && (isalnum((unsigned char)*parser->at) || *parser->at == '_'))
    parser->at++;
  *name = (struct text){start, (int)(parser->at - start)};
  return name->length > 0 || FAIL(false, place_of(parser), "expected %s", expected);
}

static bool take_value(struct parser *parser, struct text *value) {
  while (accept(parser, " \t"))
    continue;
  if (accept(parser, "\"")) {
    *value = take_until(parser, "\"\r\n");
    return accept(parser, "\"") || FAIL(false, place_of(parser), "expected a closing quote");
  }
  *value = take_until(parser, ";}#\r\n");
  while (value->length > 0 && isspace((unsigned char)value->start[value->length - 1]))
    value->length--;
  return true;
}

/* ---- Settings ---- */

static bool set_type(struct parser *parser, struct text value, struct location *location) {
  if (is_word(value, "v4l") || is_word(value, "v4l2"))
    return FAIL(false, place_of(parser),
                "type v4l is not supported; pipe the camera in: "
                "ffmpeg -i /dev/video0 -f image2pipe -c:v pgm - | FREIA_IN0=- PROGRAM");
  if (is_word(value, "sdl"))
    return FAIL(false, place_of(parser),
                "type sdl is not supported; pipe the frames to ffmpeg or its "
                "player: FREIA_OUT0=- PROGRAM | ffplay -f image2pipe -vcodec pgm -");
  if (!is_word(value, "pgm") && !is_word(value, "png"))
    return FAIL(false, place_of(parser), "the type is '%.*s', and must be pgm or png", value.length,
                value.start);
  location->format = is_word(value, "png") ? FORMAT_PNG : FORMAT_PGM;
  return true;
}

static bool set_path(struct parser *parser, struct text value, char path[PATH_MAX]) {
  return snprintf(path, PATH_MAX, "%.*s", value.length, value.start) < PATH_MAX ||
         FAIL(false, place_of(parser), "the name is too long");
}

static bool set_start(struct parser *parser, struct text value, struct location *location) {
  uint64_t start = 0;
  int digits = 0;
  while (digits < value.length && isdigit((unsigned char)value.start[digits]) &&
         start <= UINT32_MAX)
    start = start * 10 + (value.start[digits++] - '0');
  if (digits == 0 || digits < value.length || start > UINT32_MAX)
    return FAIL(false, place_of(parser), "the start is '%.*s', and must be a frame number",
                value.length, value.start);
  location->has_start = true;
  location->start = (uint32_t)start;
  return true;
}

static bool apply_setting(struct parser *parser, struct text key, struct text value,
                          struct location *location) {
  if (is_word(key, "type"))
    return set_type(parser, value, location);
  if (is_word(key, "dir"))
    return set_path(parser, value, location->directory);
  if (is_word(key, "file"))
    return set_path(parser, value, location->file);
  if (is_word(key, "start"))
    return set_start(parser, value, location);
  weft_freia_complain("fdescio", "warning: the setting '%.*s' is ignored", key.length, key.start);
  return true;
}

/* ---- Blocks ---- */

/* With no location, only the syntax matters: the block is another channel's. */
static bool parse_settings(struct parser *parser, struct location *location) {
  if (!expect(parser, "{"))
    return false;
  for (skip_separators(parser); !accept(parser, "}"); skip_separators(parser)) {
    struct text key, value;
    if (!take_name(parser, "a setting or '}'", &key) || !expect(parser, "=") ||
        !take_value(parser, &value) || (location && !apply_setting(parser, key, value, location)))
      return false;
  }
  return !location || *location->file || FAIL(false, place_of(parser), "the block names no file");
}

bool weft_parse_fdescio(const char *text, size_t size, const char *block,
                        struct location *location) {
  static const char byte_order_mark[3] = {'\xEF', '\xBB', '\xBF'};
  if (memchr(text, '\0', size))
    return FAIL(false, "fdescio", "holds null bytes; save it as plain UTF-8 text");
  struct parser parser = {.start = text, .at = text, .end = text + size};
  if (size >= sizeof byte_order_mark && memcmp(text, byte_order_mark, sizeof byte_order_mark) == 0)
    parser.at += sizeof byte_order_mark;
  *location = (struct location){0};
  for (skip_separators(&parser); parser.at < parser.end; skip_separators(&parser)) {
    struct text name;
    if (!take_name(&parser, "a channel, such as fdin0", &name))
      return false;
    const bool wanted = is_word(name, block);
    if (wanted && *location->file)
      return FAIL(false, place_of(&parser), "%s is described twice", block);
    if (!parse_settings(&parser, wanted ? location : NULL))
      return false;
  }
  return *location->file || FAIL(false, "fdescio", "has no block %s", block);
}
