/* nvcc pastes its arguments, its source's real path and $TMPDIR into commands for a shell, and
 * splits some at commas. So it is shown only names that Weft chose, in a folder with a plain name.
 */
#include "transforms/emit/cuda/toolkit.h"

#include "transforms/cli/compiler/words.h"
#include "transforms/cli/invocation.h"
#include "transforms/rewrite/files.h"

#include <ctype.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static const char *variable_or(const char *name, const char *usual) {
  const char *value = getenv(name);
  return value && *value ? value : usual;
}

static bool is_plain(const char *text) {
  while (*text && (isalnum((unsigned char)*text) || strchr("/._-+=", *text)))
    text++;
  return !*text;
}

/* ---- Finding it ---- */

static bool is_program(const char *path) {
  struct stat status;
  return stat(path, &status) == 0 && S_ISREG(status.st_mode) && access(path, X_OK) == 0;
}

static bool can_start(struct arena *arena, const char *name) {
  if (strchr(name, '/'))
    return is_program(name);
  char *rest = format(arena, "%s", variable_or("PATH", "/bin:/usr/bin"));
  for (const char *folder; (folder = strsep(&rest, ":"));)
    if (is_program(format(arena, "%s/%s", *folder ? folder : ".", name)))
      return true;
  return false;
}

/* One that nvcc would misread, or could not use. */
static void give_up_odd_folder(struct arena *arena) {
  const char *folder = variable_or("TMPDIR", "/tmp");
  if (!is_plain(folder) || !is_plain(real_path(arena, folder)) || access(folder, W_OK | X_OK) != 0)
    unsetenv("TMPDIR");
}

static bool find_nvcc(struct diagnostics *diagnostics, struct tools *nvcc) {
  struct arena *arena = diagnostics->arena;
  give_up_odd_folder(arena);
  const char *home = variable_or("CUDA_HOME", "/usr/local/cuda");
  nvcc->command = split_words(arena, variable_or("WEFT_NVCC", ""));
  const bool is_chosen = nvcc->command.count;
  if (!is_chosen)
    ADD_WORDS(arena, &nvcc->command,
              can_start(arena, "nvcc") ? "nvcc" : format(arena, "%s/bin/nvcc", home));
  if (can_start(arena, nvcc->command.items[0]))
    return true;
  diagnose(diagnostics, SEVERITY_ERROR, (struct place){0}, "--to cuda needs nvcc, %s",
           is_chosen ? format(arena, "but WEFT_NVCC names %s, which cannot be run",
                              nvcc->command.items[0])
                     : format(arena, "which is neither on PATH nor in %s/bin", home));
  diagnose(diagnostics, SEVERITY_NOTE, (struct place){0},
           "install the CUDA toolkit (Debian's nvidia-cuda-toolkit, or NVIDIA's own), or set "
           "WEFT_NVCC to its nvcc; --to cpu needs none");
  return false;
}

static struct strings start_command(struct arena *arena, const struct tools *nvcc) {
  struct strings command = {0};
  add_words(arena, &command, nvcc->command.items, nvcc->command.count);
  return command;
}

/* ---- Compiling ---- */

/* Only weft/ is linked, since the folder above it may be /usr/include. Returns the link's folder,
 * or NULL with errno set. */
static const char *link_headers(struct workspace *workspace, const char *include_folder) {
  struct arena *arena = workspace->diagnostics->arena;
  const char *folder = workspace_path(workspace, "include");
  if (mkdir(folder, 0700) != 0)
    return errno == EEXIST ? folder : NULL;
  APPEND(arena, &workspace->aliases, (struct alias){folder, include_folder});
  return symlink(format(arena, "%s/weft", include_folder), format(arena, "%s/weft", folder)) == 0
             ? folder
             : NULL;
}

/* What an interrupted nvcc leaves behind then goes with the workspace. */
static int run_inside(const struct workspace *workspace, struct strings command) {
  const char *outer = format(workspace->diagnostics->arena, "%s", variable_or("TMPDIR", "/tmp"));
  setenv("TMPDIR", workspace->root, true);
  const int status = run_program(workspace, command);
  setenv("TMPDIR", outer, true);
  return status;
}

/* -fPIC suits every link, whatever the two compilers' defaults are. */
static void add_flags(const struct workspace *workspace, const struct device_file *file,
                      struct strings *command) {
  struct arena *arena = workspace->diagnostics->arena;
  struct text host = {.arena = arena};
  text_print(&host, "-ffp-contract=off,-fPIC");
  EACH (flag, file->host_flags)
    if (is_plain(*flag))
      text_print(&host, ",%s", *flag);
  text_print(&host, ",-ffile-prefix-map=%s=.", workspace->root);
  ADD_WORDS(arena, command, "-std=c++17", "-O2", "--fmad=false", "-Xcompiler", text_string(&host));
}

static int compile_kernels(struct workspace *workspace, const struct tools *nvcc,
                           const struct device_file *file) {
  const struct file *code = file->code;
  struct arena *arena = workspace->diagnostics->arena;
  const char *source = format(arena, "%s.cu", without_suffix(arena, file->object));
  const char *headers = link_headers(workspace, file->include_folder);
  if (!headers || !write_file(make_file(arena, source, code->bytes, code->size), "wx")) {
    file_error(workspace->diagnostics, "write in", workspace->root);
    return STATUS_ERROR;
  }
  APPEND(arena, &workspace->aliases, (struct alias){source, code->path});
  struct strings command = start_command(arena, nvcc);
  add_flags(workspace, file, &command);
  ADD_WORDS(arena, &command, format(arena, "-I%s", headers), "-c", source, "-o", file->object);
  return run_inside(workspace, command);
}

/* ---- Linking ---- */

/* The -L flags of nvcc's own links. */
static struct strings library_flags(struct arena *arena, const struct tools *nvcc) {
  static const char start[] = "#$ LIBRARIES=";
  struct strings question = start_command(arena, nvcc), flags = {0};
  ADD_WORDS(arena, &question, "--dryrun", "-c", "weft.cu");
  char *rest = format(arena, "%s", messages_of_program(arena, question));
  for (const char *line; (line = strsep(&rest, "\n"));)
    if (starts_with(line, start))
      flags = split_words(arena, line + strlen(start));
  return flags;
}

/* By its path, since a -L would also change where the user's libraries are found. */
static const char *runtime_library(struct arena *arena, const struct tools *nvcc) {
  const struct strings flags = library_flags(arena, nvcc);
  EACH (flag, flags) {
    if (!starts_with(*flag, "-L"))
      continue;
    const char *path = format(arena, "%s/libcudart_static.a", *flag + strlen("-L"));
    if (access(path, R_OK) == 0)
      return path;
  }
  return "-lcudart_static";
}

static bool find_toolkit(struct diagnostics *diagnostics, bool links, struct tools *nvcc) {
  struct arena *arena = diagnostics->arena;
  if (!find_nvcc(diagnostics, nvcc))
    return false;
  if (links)
    ADD_WORDS(arena, &nvcc->link_flags, "-Xlinker", runtime_library(arena, nvcc),
              "-Wl,--push-state,--as-needed", "-lstdc++", "-ldl", "-lrt", "-lpthread",
              "-Wl,--pop-state");
  return true;
}

const struct toolkit cuda_toolkit = {
    .symbol = "weft_known_gpus", /* from weft/cuda/module.cuh */
    .find = find_toolkit,
    .compile_device_file = compile_kernels,
};
