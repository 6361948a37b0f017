"""Weft as the compiler of real build systems."""

import os
import re

import pytest
from support.sampling import either

SYSTEMS = {
    "make": (
        {
            "Makefile": "app: main.o libshade.a\n\t$(CC) $^ -o $@\n"
            "libshade.a: shade.o\n\t$(AR) rcs $@ $^\n"
            "CFLAGS = -O2 -Wall -Werror -MMD -MP\n-include *.d\n"
        },
        [],
        ["make", "-j4", "CC=weft cc"],
        "app",
    ),
    "cmake": (
        {
            "CMakeLists.txt": "cmake_minimum_required(VERSION 3.20)\nproject(app C)\n"
            "include(CheckSymbolExists)\ncheck_symbol_exists(no_such_thing stdio.h WRONG)\n"
            'if(WRONG)\nmessage(FATAL_ERROR "found what is not there")\nendif()\n'
            "add_library(shade SHARED shade.c)\nadd_executable(app main.c)\n"
            "target_link_libraries(app shade)\n"
        },
        [
            [
                "cmake",
                "-B",
                "out",
                "-DCMAKE_BUILD_TYPE=RelWithDebInfo",
                "-DCMAKE_EXPORT_COMPILE_COMMANDS=ON",
            ]
        ],
        ["cmake", "--build", "out", "-j4"],
        "out/app",
    ),
    "meson": (
        {
            "meson.build": "project('app', 'c', default_options: ['werror=true'])\n"
            "assert(not meson.get_compiler('c').has_argument('-fno-such-flag'))\n"
            "executable('app', 'main.c', link_with: static_library('shade', 'shade.c'))\n"
        },
        [["meson", "setup", "out"]],
        ["ninja", "-C", "out"],
        "out/app",
    ),
    "autoconf": (
        {
            "configure.ac": "AC_INIT([app], [1])\nAC_PROG_CC\nAC_PROG_CPP\n"
            "AC_CHECK_FUNC([no_such_thing], [AC_MSG_ERROR([found what is not there])])\n"
            "AC_CHECK_HEADER([stdio.h], [], [AC_MSG_ERROR([no stdio.h])])\n"
            "AC_CONFIG_FILES([Makefile])\nAC_OUTPUT\n",
            "Makefile.in": "CC = @CC@\nCFLAGS = @CFLAGS@ -MD\n"
            "app: main.o shade.o\n\t$(CC) $^ -o $@\n-include *.d\n",
        },
        [["autoconf"], ["./configure"]],
        ["make", "-j4"],
        "app",
    ),
}

PLAIN_MAIN = '#include <stdio.h>\nint shade(void);\nint main(void) { printf("%d\\n", shade()); }\n'
PLAIN_SHADE = '#include "amount.h"\nint shade(void) { return (1 + AMOUNT) ^ 1; }\n'


@pytest.fixture
def environment(project):
    return {"PATH": f"{project.build}/bin:{os.environ['PATH']}", "CC": "weft-cc"}


def write_sources(project, uses_images=True):
    project.write("amount.h", "#define AMOUNT 3\n")
    if uses_images:
        project.write(
            "shade.c", '#include "amount.h"\n' + project.pipeline().replace("3", "AMOUNT")
        )
        main = project.write_main()
        main.write_text(main.read_text().replace("#pragma weft off", ""))
    else:
        project.write("shade.c", PLAIN_SHADE)
        project.write("main.c", PLAIN_MAIN)


@pytest.mark.parametrize("uses_images", either([True], [True, False]))
@pytest.mark.parametrize("system", SYSTEMS)
def test_a_project_builds_and_rebuilds(project, environment, system, uses_images):
    files, preparations, build, program = SYSTEMS[system]
    write_sources(project, uses_images)
    for name, text in files.items():
        project.write(name, text)
    for command in preparations:
        project.run(*command, env=environment)
    assert not project.run(*build, env=environment).stderr
    assert project.runs_region(program) == uses_images

    built = (project / program).stat().st_mtime_ns
    project.run(*build, env=environment)
    assert (project / program).stat().st_mtime_ns == built
    project.write("amount.h", "#define AMOUNT 7\n")
    project.run(*build, env=environment)
    assert project.runs_region(program, "9\n") == uses_images
    assert not list(project.temporary.glob("weft*"))
    if (project / "out").exists():
        assert ("+++ b/shade.c" in project.weft("diff", "-p", "out").stdout) == uses_images


def test_cmake_fuses_across_files_with_its_database(project, environment):
    files, [configure], build, program = SYSTEMS["cmake"]
    write_sources(project)
    main = project / "main.c"
    main.write_text(
        main.read_text().replace(
            "  shade(out, in);", "  shade(out, in);\n  freia_aipo_not(out, out);"
        )
    )
    project.write("CMakeLists.txt", files["CMakeLists.txt"])
    project.run(*configure, env=environment | {"CC": f"weft-cc --build-dir={project / 'out'}"})
    assert not project.run(*build, env=environment).stderr
    result = project.run(project / program, env={"WEFT_STATS": "1"})
    assert result.stdout == "250\n"
    assert re.findall(r"weft_\w+: .*", result.stderr) == ["weft_main_1: ran 1, fell back 0"]


@pytest.mark.parametrize(
    ("command", "compiler", "hits"), [("weft-cc", "ccache gcc", 2), ("ccache weft-cc", "gcc", 1)]
)
def test_ccache_works_on_either_side(project, environment, command, compiler, hits):
    write_sources(project)
    environment |= {
        "WEFT_CC": compiler,
        "CCACHE_DIR": str(project / "cache"),
        "CCACHE_TEMPDIR": str(project / "cache"),
    }

    def compile_and_count_hits():
        project.run("ccache", "-z", env=environment)
        flags = ["-g", "-fconserve-stack", "-Werror", "-MMD", "-MF", "x.d", "-c", "shade.c"]
        project.run(*command.split(), *flags, env=environment)
        assert (project / "x.d").read_text().replace("\\", "").split() == [
            "shade.o:",
            "shade.c",
            "amount.h",
        ]
        counts = project.run("ccache", "--print-stats", env=environment).stdout
        project.weft("cc", "main.c", "shade.o")
        return sum(map(int, re.findall(r"(?:direct|preprocessed)_cache_hit\t(\d+)", counts)))

    assert compile_and_count_hits() == 0
    assert compile_and_count_hits() == hits and project.runs_region("a.out")
    project.write("amount.h", "#define AMOUNT 7\n")
    assert compile_and_count_hits() == 0 and project.runs_region("a.out", "9\n")


def test_equal_commands_may_run_at_once(project, app):
    script = 'for n in 1 2 3 4; do "$0" cc -c app.c -o /dev/null || echo failed & done; wait'
    result = project.run("sh", "-c", script, project.tool)
    assert (result.stdout, result.stderr) == ("", "")


def test_another_target_needs_none_of_wefts_libraries(project):
    write_sources(project, uses_images=False)
    project.weft("cc", "main.c", "shade.c", env={"WEFT_CC": "aarch64-linux-gnu-gcc"})
    assert "AArch64" in project.run("readelf", "-h", "a.out").stdout


@pytest.mark.parametrize("flags", ["-O2 -g", "-fPIC -flto -frandom-seed=1"])
def test_image_code_with_nothing_to_rewrite_gives_the_compilers_object(project, flags):
    project.write_main()
    project.weft("cc", *flags.split(), "-c", "main.c")
    ours = project.files()["main.o"]
    project.run("cc", *flags.split(), "-c", "main.c", "-isystem", project.build / "include")
    assert project.files()["main.o"] == ours


def test_debug_information_has_the_users_lines(project):
    project.write("app.c", project.pipeline() + "int after(int n) {\n  return n + 1;\n}\n")
    project.weft("cc", "-g", "-c", "app.c")
    table = project.run("objdump", "--dwarf=decodedline", "app.o").stdout
    assert {int(line) for line in re.findall(r"(?m)^app\.c +(\d+)", table)} == set(range(3, 10))
