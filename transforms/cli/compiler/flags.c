#include "transforms/cli/compiler/flags.h"

#include "analyzer/base/text.h"

#include <string.h>

enum { FOR_COMPILERS = FOR_PARSER | FOR_GENERATED, FOR_ALL = FOR_COMPILERS | FOR_JOIN };

static const struct flag flags[] = {
    /* What the command makes. */
    {"-E", FLAG_EXACT, MAKES_TEXT},
    {"-M", FLAG_EXACT, MAKES_TEXT},
    {"-MM", FLAG_EXACT, MAKES_TEXT},
    {"-###", FLAG_EXACT, MAKES_TEXT},
    {"--version", FLAG_EXACT, MAKES_TEXT},
    {"-dumpversion", FLAG_EXACT, MAKES_TEXT},
    {"-dumpfullversion", FLAG_EXACT, MAKES_TEXT},
    {"-dumpmachine", FLAG_EXACT, MAKES_TEXT},
    {"-dumpspecs", FLAG_EXACT, MAKES_TEXT},
    {"-print-", FLAG_PREFIX, MAKES_TEXT},
    {"--print-", FLAG_PREFIX, MAKES_TEXT},
    {"-S", FLAG_EXACT, MAKES_NO_OBJECT},
    {"-fsyntax-only", FLAG_EXACT, MAKES_NO_OBJECT},
    {"-emit-llvm", FLAG_EXACT, MAKES_NO_OBJECT},
    {"--analyze", FLAG_EXACT, MAKES_NO_OBJECT},
    {"-c", FLAG_EXACT, MAKES_OBJECTS},
    {"-r", FLAG_EXACT, LINKS_PARTLY},
    {"-static", FLAG_EXACT, LINKS_STATICALLY},
    {"-static-pie", FLAG_EXACT, LINKS_STATICALLY},
    {"-flto", FLAG_EXACT, OPTIMISES_AT_LINK},
    {"-flto=", FLAG_PREFIX, OPTIMISES_AT_LINK},
    {"-o", FLAG_VALUE, NAMES_OUTPUT},
    {"--output", FLAG_SEPARATE, NAMES_OUTPUT},
    {"--output=", FLAG_PREFIX, NAMES_OUTPUT},
    {"-MF", FLAG_VALUE, NAMES_DEPENDENCY_FILE},
    {"-x", FLAG_VALUE, NAMES_LANGUAGE},
    {"-l", FLAG_VALUE, NAMES_LIBRARY},
    {"-Wp,", FLAG_PREFIX, LISTS_PREPROCESSOR_FLAGS},

    /* What the source means. The parser is clang, so nothing may be listed that only gcc knows. */
    {"-I", FLAG_VALUE, FOR_PARSER | NAMES_FOLDER},
    {"-D", FLAG_VALUE, FOR_PARSER},
    {"-U", FLAG_VALUE, FOR_PARSER},
    {"-include", FLAG_VALUE, FOR_PARSER | NAMES_HEADER},
    {"-imacros", FLAG_VALUE, FOR_PARSER | NAMES_HEADER},
    {"-isystem", FLAG_VALUE, FOR_PARSER | NAMES_FOLDER},
    {"-iquote", FLAG_VALUE, FOR_PARSER | NAMES_FOLDER},
    {"-idirafter", FLAG_VALUE, FOR_PARSER | NAMES_FOLDER},
    {"-std=", FLAG_PREFIX, FOR_PARSER},
    {"--std=", FLAG_PREFIX, FOR_PARSER},
    {"-O", FLAG_PREFIX, FOR_PARSER},
    {"-ffp-contract=", FLAG_PREFIX, FOR_PARSER},
    {"-ansi", FLAG_EXACT, FOR_PARSER},
    {"-pthread", FLAG_EXACT, FOR_PARSER},
    {"-nostdinc", FLAG_EXACT, FOR_PARSER},
    {"-undef", FLAG_EXACT, FOR_PARSER},
    {"-trigraphs", FLAG_EXACT, FOR_PARSER},
    {"-ffreestanding", FLAG_EXACT, FOR_PARSER},
    {"-fno-builtin", FLAG_EXACT, FOR_PARSER},
    {"-fgnu89-inline", FLAG_EXACT, FOR_PARSER},
    {"-fms-extensions", FLAG_EXACT, FOR_PARSER},
    {"-fopenmp", FLAG_EXACT, FOR_PARSER},
    {"-ffast-math", FLAG_EXACT, FOR_PARSER},
    {"-fno-fast-math", FLAG_EXACT, FOR_PARSER},
    {"-Wdeclaration-after-statement", FLAG_EXACT, FOR_PARSER},

    /* Generated code shares structures with libweft, so it must keep the usual layout. */
    {"-fshort-enums", FLAG_EXACT, FOR_PARSER},
    {"-fno-short-enums", FLAG_EXACT, FOR_PARSER},
    {"-fpack-struct", FLAG_PREFIX, FOR_PARSER},

    /* The target and its ABI. */
    {"-m32", FLAG_EXACT, FOR_ALL},
    {"-m64", FLAG_EXACT, FOR_ALL},
    {"-mx32", FLAG_EXACT, FOR_ALL},
    {"--target=", FLAG_PREFIX, FOR_ALL},
    {"--sysroot=", FLAG_PREFIX, FOR_ALL | NAMES_FOLDER},
    {"-target", FLAG_SEPARATE, FOR_ALL},
    {"--sysroot", FLAG_SEPARATE, FOR_ALL | NAMES_FOLDER},
    {"-march=", FLAG_PREFIX, FOR_COMPILERS},
    {"-msse4.1", FLAG_EXACT, FOR_COMPILERS},
    {"-msse4.2", FLAG_EXACT, FOR_COMPILERS},
    {"-mavx", FLAG_EXACT, FOR_COMPILERS},
    {"-mavx2", FLAG_EXACT, FOR_COMPILERS},
    {"-mfma", FLAG_EXACT, FOR_COMPILERS},
    {"-fsigned-char", FLAG_EXACT, FOR_COMPILERS},
    {"-funsigned-char", FLAG_EXACT, FOR_COMPILERS},
    {"-fno-signed-char", FLAG_EXACT, FOR_COMPILERS},
    {"-fno-unsigned-char", FLAG_EXACT, FOR_COMPILERS},
    {"-fshort-wchar", FLAG_EXACT, FOR_COMPILERS},
    {"-fwrapv", FLAG_EXACT, FOR_COMPILERS},
    {"-fno-wrapv", FLAG_EXACT, FOR_COMPILERS},
    {"-fPIC", FLAG_EXACT, FOR_COMPILERS},
    {"-fpic", FLAG_EXACT, FOR_COMPILERS},
    {"-fPIE", FLAG_EXACT, FOR_COMPILERS},
    {"-fpie", FLAG_EXACT, FOR_COMPILERS},
    {"-fno-PIC", FLAG_EXACT, FOR_COMPILERS},
    {"-fno-pic", FLAG_EXACT, FOR_COMPILERS},
    {"-fno-PIE", FLAG_EXACT, FOR_COMPILERS},
    {"-fno-pie", FLAG_EXACT, FOR_COMPILERS},
    {"-m", FLAG_PREFIX, FOR_GENERATED},
    {"-B", FLAG_VALUE, FOR_GENERATED | FOR_JOIN},
    {"-mabi=", FLAG_PREFIX, FOR_GENERATED | FOR_JOIN},
    {"--gcc-toolchain=", FLAG_PREFIX, FOR_GENERATED | FOR_JOIN},
    {"-fuse-ld=", FLAG_PREFIX, FOR_JOIN},
    {"--ld-path=", FLAG_PREFIX, FOR_JOIN},

    /* Debugging, instrumentation and hardening. */
    {"-g", FLAG_PREFIX, FOR_GENERATED},
    {"-fdebug-prefix-map=", FLAG_PREFIX, FOR_GENERATED},
    {"-ffile-prefix-map=", FLAG_PREFIX, FOR_GENERATED},
    {"-fsanitize", FLAG_PREFIX, FOR_GENERATED},
    {"-fno-sanitize", FLAG_PREFIX, FOR_GENERATED},
    {"-fstack-protector", FLAG_PREFIX, FOR_GENERATED},
    {"-fcf-protection", FLAG_PREFIX, FOR_GENERATED},
    {"-fvisibility=", FLAG_PREFIX, FOR_GENERATED},
    {"-fno-omit-frame-pointer", FLAG_EXACT, FOR_GENERATED},
    {"-fexceptions", FLAG_EXACT, FOR_GENERATED},
    {"-ffunction-sections", FLAG_EXACT, FOR_GENERATED},
    {"-fdata-sections", FLAG_EXACT, FOR_GENERATED},
    {"-gsplit-dwarf", FLAG_PREFIX, 0},

    /* Listed only so that their values are not taken for inputs. */
    {"-MT", FLAG_SEPARATE, 0},
    {"-MQ", FLAG_SEPARATE, 0},
    {"-MJ", FLAG_SEPARATE, 0},
    {"-L", FLAG_SEPARATE, 0},
    {"-T", FLAG_SEPARATE, 0},
    {"-A", FLAG_SEPARATE, 0},
    {"-u", FLAG_SEPARATE, 0},
    {"-e", FLAG_SEPARATE, 0},
    {"-z", FLAG_SEPARATE, 0},
    {"-Xlinker", FLAG_SEPARATE, 0},
    {"-Xassembler", FLAG_SEPARATE, 0},
    {"-Xpreprocessor", FLAG_SEPARATE, 0},
    {"-Xclang", FLAG_SEPARATE, 0},
    {"-mllvm", FLAG_SEPARATE, 0},
    {"--param", FLAG_SEPARATE, 0},
    {"-aux-info", FLAG_SEPARATE, 0},
    {"-dumpbase", FLAG_SEPARATE, 0},
    {"-dumpbase-ext", FLAG_SEPARATE, 0},
    {"-dumpdir", FLAG_SEPARATE, 0},
    {"-wrapper", FLAG_SEPARATE, 0},
    {"-specs", FLAG_SEPARATE, 0},
    {"-iprefix", FLAG_SEPARATE, 0},
    {"-iwithprefix", FLAG_SEPARATE, 0},
    {"-iwithprefixbefore", FLAG_SEPARATE, 0},
    {"-isysroot", FLAG_SEPARATE, 0},
    {"-imultilib", FLAG_SEPARATE, 0},
    {"-include-pch", FLAG_SEPARATE, 0},
    {"-ivfsoverlay", FLAG_SEPARATE, 0},
    {"--serialize-diagnostics", FLAG_SEPARATE, 0},
};

const struct flag *find_flag(const char *word) {
  const struct flag *best = NULL;
  for (const struct flag *flag = flags; flag < flags + COUNT(flags); flag++) {
    const bool whole = flag->shape == FLAG_EXACT || flag->shape == FLAG_SEPARATE;
    if (whole ? equal(word, flag->name) : starts_with(word, flag->name))
      if (!best || strlen(flag->name) > strlen(best->name))
        best = flag;
  }
  return best;
}
