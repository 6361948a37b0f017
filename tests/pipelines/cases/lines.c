/* Text, a line at a time. */
#include <ctype.h>
#include <dirent.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>

#pragma GCC diagnostic ignored "-Wunknown-pragmas"

struct record {
  long number;
  int words;
  char line[40];
};

static void parse(const char *line, struct record *record) {
  char *rest;
  record->number = strtol(line, &rest, 10);
  record->words = 0;
  for (const char *at = rest; *at; at++)
    record->words += *at == ' ';
  snprintf(record->line, sizeof record->line, "%s", rest);
}

static unsigned long hash(const char *text) {
  unsigned long value = 5381;
  while (*text)
    value = value * 33 + (unsigned char)*text++;
  return value;
}

static void records(FILE *file) {
  char line[128];
  struct record record;
  unsigned long code;
  long total = 0;
#pragma weft pipeline
  while (fgets(line, sizeof line, file)) {
#pragma weft stage
    line[strcspn(line, "\n")] = '\0';
    if (!line[0])
      continue;
#pragma weft stage replicate(2)
    parse(line, &record);
    code = hash(record.line);
#pragma weft stage
    total += record.number;
    printf("%ld %d %lx %s\n", record.number, record.words, code, record.line);
  }
  printf("%ld [%s]\n", total, line);
}

static void in_place(FILE *file) {
  static char line[64];
#pragma weft pipeline
  while (fgets(line, (int)sizeof line, file) != NULL) {
#pragma weft stage
    size_t length = strlen(line);
    if (length > 0 && line[length - 1] == '\n')
      line[--length] = 0;
#pragma weft stage replicate(2)
    for (size_t i = 0; i < length; i++)
      line[i] = (char)toupper((unsigned char)line[i]);
#pragma weft stage
    for (char *at = line; *at; at++)
      if (isdigit((unsigned char)*at))
        *at = '#';
    puts(line);
  }
}

static void growing(FILE *file) {
  char *line = NULL;
  size_t capacity = 0;
  ssize_t length;
#pragma weft pipeline
  while ((length = getline(&line, &capacity, file)) != -1) {
#pragma weft stage
    const char *space = strchr(line, ' ');
#pragma weft stage replicate(2)
    char *state, *words[16];
    int count = 0;
    for (char *word = strtok_r(line, " \n", &state); word && count < 16;
         word = strtok_r(NULL, " \n", &state))
      words[count++] = word;
#pragma weft stage
    printf("%zd %d %td\n", length, count, space ? space - line : -1);
    if (count)
      printf("%td\n", words[count - 1] - line);
  }
  free(line);
}

static void growing_and_kept(FILE *file) {
  size_t capacity = 4;
  char *line = malloc(capacity);
#pragma weft pipeline
  while (getline(&line, &capacity, file) > 0) {
#pragma weft stage
#pragma GCC diagnostic push
    const size_t length = strlen(line);
#pragma GCC diagnostic pop
#pragma weft stage replicate(2)
    const unsigned long code = hash(line);
#pragma weft stage
    printf("%zu %lx\n", length, code);
  }
  printf("[%s]\n", line);
  free(line);
}

struct entry {
  struct entry *next;
  char *word;
  int count;
};

static void *allocate(size_t size) {
  void *block = calloc(1, size);
  if (!block) {
    perror("calloc");
    exit(1);
  }
  return block;
}

static void count_word(struct entry **table, char *word, unsigned long code) {
  struct entry *entry = table[code % 8];
  while (entry && strcmp(entry->word, word) != 0)
    entry = entry->next;
  if (entry) {
    free(word);
  } else {
    entry = allocate(sizeof *entry);
    *entry = (struct entry){table[code % 8], word, 0};
    table[code % 8] = entry;
  }
  entry->count++;
}

/* Blocks are made in one stage, and kept or freed in another. */
static void word_counts(FILE *file) {
  struct entry *table[8] = {0};
  char word[80];
#pragma weft pipeline
  while (fscanf(file, "%79s", word) == 1) {
#pragma weft stage
    char *copy = strdup(word);
#pragma weft stage replicate(2)
    for (char *at = copy; *at; at++)
      *at = isdigit((unsigned char)*at) ? '0' : (char)tolower((unsigned char)*at);
    const unsigned long code = hash(copy);
#pragma weft stage
    count_word(table, copy, code);
  }
  for (int bucket = 0; bucket < 8; bucket++)
    for (struct entry *entry = table[bucket], *next; entry; entry = next) {
      printf("%s %d\n", entry->word, entry->count);
      next = entry->next;
      free(entry->word);
      free(entry);
    }
}

static void folder(void) {
  DIR *entries = opendir(".");
  const struct dirent *entry;
  char name[256];
  long total = 0;
#pragma weft pipeline
  while ((entry = readdir(entries))) {
    if (!strstr(entry->d_name, ".txt"))
      continue;
    strcpy(name, entry->d_name);
#pragma weft stage replicate(2)
    FILE *file = fopen(name, "r");
    struct stat status;
    if (!file || fstat(fileno(file), &status) != 0)
      abort();
    const char *text = mmap(NULL, (size_t)status.st_size, PROT_READ, MAP_PRIVATE, fileno(file), 0);
    fclose(file);
#pragma weft stage
    total += status.st_size + text[status.st_size - 1];
    munmap((void *)text, (size_t)status.st_size);
  }
  printf("%ld\n", total);
  closedir(entries);
}

int main(int argc, char **argv) {
  FILE *file = fopen(argv[argc > 1], "r");
  if (!file)
    return 1;
  records(file);
  rewind(file);
  in_place(file);
  rewind(file);
  growing(file);
  rewind(file);
  growing_and_kept(file);
  rewind(file);
  word_counts(file);
  folder();
  return fclose(file);
}
