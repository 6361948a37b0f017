"""--to cuda: the options, NAME.weft.cu, and nvcc under weft cc."""

import json
import os
import shutil
import sys

import pytest
from support import cuda
from support.sampling import one_in

TASKS = """\
void squares(int *restrict out, int count) {
#pragma weft tasks
  {
    for (int i = 0; i < count; i++)
      out[i] = i * i;
  }
}
"""

# Notes how it was called, and makes an object without kernels.
MOCK_NVCC = """\
import json, os, subprocess, sys

words = sys.argv[1:]
with open(os.environ["CALLS"], "a") as calls:
    print(json.dumps({"words": words, "temporary": os.environ.get("TMPDIR", "")}), file=calls)
if "--dryrun" in words:
    print("#$ LIBRARIES=" + os.environ["LIBRARIES"], file=sys.stderr)
elif "--fail" in words:
    headers = next(word[2:] for word in words if word.startswith("-I"))
    print(f"{words[-3]}(3): error\\n{headers}/weft/cuda/module.cuh(9): note", file=sys.stderr)
    open(os.environ["TMPDIR"] + "/left behind", "w").close()
    sys.exit(7)
else:
    subprocess.run(["cc", "-xc", "-c", os.devnull, "-o", words[-1]], check=True)
"""

# Counts the fat binaries that reach the CUDA runtime whole.
COUNTER = """\
#include <stdio.h>

struct wrapper {
  int magic, version;
  const unsigned *binary;
};

void **__real___cudaRegisterFatBinary(struct wrapper *wrapper);

void **__wrap___cudaRegisterFatBinary(struct wrapper *wrapper) {
  if (*wrapper->binary == 0xBA55ED50)
    puts("kernels");
  return __real___cudaRegisterFatBinary(wrapper);
}
"""

ODD_NAME = "a b,c'd $(touch hit) `touch hit` $HOME;e"
MISSING = {"WEFT_NVCC": "no-such-nvcc"}
CUDA = ("--to", "cuda")

needs_nvcc = pytest.mark.skipif(not cuda.NVCC, reason=cuda.NO_NVCC)


@pytest.fixture(autouse=True)
def sources(project, app):
    project.write_main()


class Toolkit:
    def __init__(self, project):
        self.folder = project.folder.parent / "toolkit"
        self.nvcc = self.folder / "bin/nvcc"
        self.nvcc.parent.mkdir(parents=True)
        self.nvcc.write_text(f"#!{sys.executable}\n{MOCK_NVCC}")
        self.nvcc.chmod(0o755)
        self.runtime = self.folder / "my lib/libcudart_static.a"
        self.runtime.parent.mkdir()
        self.runtime.write_text("!<arch>\n")
        project.environment |= {
            "WEFT_NVCC": str(self.nvcc),
            "CALLS": str(self.folder / "calls"),
            "LIBRARIES": f' "-L{self.folder}/stubs" "-L{self.runtime.parent}"',
        }

    def calls(self):
        return [json.loads(line) for line in (self.folder / "calls").read_text().splitlines()]


@pytest.fixture
def mock(project):
    return Toolkit(project)


def run_app(project, program="app", **variables):
    result = project.run(project / program, env={"WEFT_STATS": "1"} | variables)
    assert result.stdout.endswith("5\n")
    assert "ran 1, fell back 0" in result.stderr
    return result


# ---- Options ----


@pytest.mark.parametrize("command", ["cc -E", "diff", "rewrite -i"])
@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("--gpus 2", "--gpus 2 needs --to cuda"),
        ("--to cpu --gpus 1", "--gpus 1 needs --to cuda"),
        ("--to cuda --gpus 0", "from 1 to 16, not '0'"),
        ("--to cuda --gpus 17", "from 1 to 16, not '17'"),
    ],
)
def test_gpus_must_suit_the_target(project, command, options, message):
    assert message in project.weft(*f"{command} {options} app.c".split(), status=2).stderr


@pytest.mark.parametrize(
    ("options", "gpus"),
    [("", 0), ("--gpus 0", 0), ("--to cuda", 1), ("--gpus 2", 2), ("--to cpu --gpus 40", 40)],
)
def test_map_plans_for_gpus_under_any_target(project, options, gpus):
    project.write("app.c", TASKS)
    answer = project.weft("map", "--format=json", *options.split(), "app.c").stdout
    assert json.loads(answer)["gpus"] == gpus


# ---- NAME.weft.cu ----


def test_the_kernels_come_and_go_with_the_rewrite(project):
    before = project.files()
    project.weft("rewrite", "-i", *CUDA, "app.c", env=MISSING)
    assert "WEFT_MODULE" in (project / "app.weft.cu").read_text()
    project.weft("rewrite", "--check", *CUDA, "app.c", "app.weft.c", "app.weft.cu")

    project.write("app.weft.cu", (project / "app.weft.cu").read_text() + "\n")
    report = project.weft("rewrite", "--check", *CUDA, "app.c", status=1).stderr
    assert "app.weft.cu is stale" in report and "`weft rewrite -i --to cuda app.c`" in report

    assert not project.weft("rewrite", "--undo", "app.c").stderr
    assert project.files() == before


@pytest.mark.parametrize("target", [(), ("--to", "cpu")])
def test_only_a_forgotten_target_gets_a_warning(project, target):
    project.weft("rewrite", "-i", *CUDA, "app.c")
    for mode, status in (("--check", 1), ("-i", 0)):
        report = project.weft("rewrite", mode, *target, "app.c", status=status).stderr
        assert ("give --to cuda to keep the kernels" in report) == (not target)
    assert not (project / "app.weft.cu").exists()


def test_a_file_of_the_users_is_kept(project):
    project.write("app.weft.cu", "mine\n")
    before = project.files()
    report = project.weft("rewrite", "-i", *CUDA, "app.c", status=2).stderr
    assert "refusing to overwrite app.weft.cu" in report and project.files() == before
    assert "app.weft.cu" not in project.weft("rewrite", "-i", "app.c").stderr
    assert (project / "app.weft.cu").read_text() == "mine\n"


def test_the_diff_and_the_copy_have_the_kernels(project):
    project.weft("rewrite", "-o", "out", *CUDA, "app.c")
    assert "app.weft.cu" not in project.weft("diff", *CUDA, "app.c").stdout
    project.run("git", "apply", input=project.weft("diff", "--generated", *CUDA, "app.c").stdout)
    assert (project / "app.weft.cu").read_text() == (project / "out/app.weft.cu").read_text()


def test_a_project_may_list_the_kernels(project):
    commands = {"app.c": "cc", "app.weft.c": "cc", "app.weft.cu": "nvcc -x cu"}
    entries = [
        {"directory": str(project.folder), "file": name, "command": f"{compiler} -c {name}"}
        for name, compiler in commands.items()
    ]
    project.write("compile_commands.json", json.dumps(entries))
    for mode in ("-i", "--check", "--undo"):
        assert "warning" not in project.weft("rewrite", mode, *CUDA, "-p", ".").stderr


def test_a_committed_rewrite_needs_no_toolkit(project):
    project.weft("rewrite", "-i", *CUDA, "app.c")
    installation = [f"-I{project.build}/include", project.build / "lib/libweft.a", "-lpng"]
    project.run("cc", "-O2", "app.c", "app.weft.c", "main.c", *installation, "-o", "app")
    run_app(project)

    project.write("app.weft.cu", (project / "app.weft.cu").read_text() + "#error stale\n")
    project.weft("cc", "-Werror", "-c", "app.weft.cu", "-o", "kernels.o", env=MISSING)
    files = ["app.c", "app.weft.c", "app.weft.cu", "kernels.o", "main.c"]
    project.weft("cc", *files, "-o", "app", env=MISSING)
    run_app(project)


# ---- Finding and calling nvcc ----


@pytest.mark.parametrize("arguments", ["-c main.c app.c", "main.c app.c", "main.o"])
def test_a_missing_nvcc_is_one_error(project, arguments):
    before = project.files()
    report = project.weft("cc", *CUDA, *arguments.split(), env=MISSING, status=2).stderr
    assert report.count("error") == 1 and "no-such-nvcc" in report
    assert "install the CUDA toolkit" in report and "--to cpu needs none" in report
    assert project.files() == before


@pytest.mark.parametrize(
    "arguments",
    ["-E app.c", "-MM app.c", "-S app.c", "-fsyntax-only app.c", "-c main.c", "-r main.c", "-v"],
)
def test_some_commands_need_no_nvcc(project, arguments):
    project.weft("cc", *CUDA, *arguments.split(), env=MISSING)


def test_nvcc_is_sought_on_the_path_and_then_in_cuda_home(project, mock):
    folders = os.environ["PATH"].split(":")
    path = ":".join(folder for folder in folders if not shutil.which("nvcc", path=folder))
    if not shutil.which("cc", path=path):
        pytest.skip("nvcc lies beside cc, so PATH cannot be without it")
    command = ["cc", *CUDA, "-c", "app.c"]
    nowhere = {"WEFT_NVCC": "", "PATH": path, "CUDA_HOME": str(project / "nowhere")}
    report = project.weft(*command, env=nowhere, status=2).stderr
    assert f"neither on PATH nor in {project / 'nowhere/bin'}" in report
    project.weft(*command, env=nowhere | {"CUDA_HOME": str(mock.folder)})
    project.weft(*command, env=nowhere | {"PATH": f"{path}:{mock.nvcc.parent}"})
    assert len(mock.calls()) == 2


def test_nvcc_gets_only_the_flags_that_it_should(project, mock):
    kept = ["-g", "-fvisibility=hidden", "-fstack-protector-strong"]
    dropped = ["-DX=1", "-Iother", "-O3", "-std=c11", "-MD", "-flto", "-fsanitize=undefined"]
    dropped += ["-ffp-contract=fast", "-ffile-prefix-map=a,b=$(c)"]
    chosen = {"WEFT_NVCC": f"{mock.nvcc} -arch=sm_90"}
    project.weft("cc", *CUDA, "-c", *kept, *dropped, "app.c", env=chosen)
    [words] = [call["words"] for call in mock.calls()]
    host = words[words.index("-Xcompiler") + 1].split(",")
    assert words[:4] == ["-arch=sm_90", "-std=c++17", "-O2", "--fmad=false"]
    assert set(host) >= {"-ffp-contract=off", "-fPIC", *kept}
    assert not any(flag in word for flag in dropped for word in words)
    assert ".cu" not in (project / "app.d").read_text()


def test_a_failure_names_the_users_paths_and_leaves_nothing(project, mock):
    project.write("my src/app.c", (project / "app.c").read_text())
    temporary = project.folder.parent / "plain"
    temporary.mkdir()
    variables = {"WEFT_NVCC": f"{mock.nvcc} --fail", "TMPDIR": str(temporary)}
    report = project.weft("cc", *CUDA, "-c", "my src/app.c", env=variables, status=7).stderr
    headers = (project.build / "include").resolve()
    assert report == f"my src/app.weft.cu(3): error\n{headers}/weft/cuda/module.cuh(9): note\n"
    assert not list(temporary.iterdir()) and not (project / "app.o").exists()


@pytest.mark.parametrize("layout", ["quoted", "bare", "standard"])
def test_a_link_gets_the_runtime_of_that_toolkit(project, mock, layout):
    folder = mock.runtime.parent.rename(mock.folder / "lib")
    flags = {"quoted": f'"-L/nowhere" "-L{folder}"', "bare": f" -L{folder}", "standard": ""}
    variables = {"LIBRARIES": flags[layout], "LIBRARY_PATH": "" if flags[layout] else str(folder)}
    command = ["cc", *CUDA, "app.c", "main.c", "-Wl,--verbose", "-o", "app"]
    assert "libcudart_static.a succeeded" in project.weft(*command, env=variables).stdout
    run_app(project)


def build_among_odd_names(project):
    """Weft, its temporary folder, the current folder and the files all have such names."""
    home = project / f'{ODD_NAME}"\\'
    for part in ("bin", "libexec", "include", "lib"):
        shutil.copytree(project.build / part, home / part)
    (home / "tmp").mkdir()
    shutil.copy(project / "app.c", home / f"{ODD_NAME}.c")
    files = [f"{ODD_NAME}.c", "../main.c", "-g", f"-ffile-prefix-map={home}={ODD_NAME}"]
    command = [home / "bin/weft", "cc", *CUDA, *files, "-o", ODD_NAME]
    assert not project.run(*command, cwd=home, env={"TMPDIR": str(home / "tmp")}).stderr
    assert not list(project.folder.rglob("hit")) and not list((home / "tmp").iterdir())
    return home / ODD_NAME


def test_nvcc_sees_no_name_of_the_users(project, mock):
    run_app(project, build_among_odd_names(project))
    compilation, question = mock.calls()
    assert "touch" not in json.dumps([compilation, question])
    assert not os.path.exists(compilation["temporary"])


# ---- Kernels that run, on the stand-in toolkit ----

SYSTEMS = {
    "make": (
        "Makefile",
        "app: main.o libapp.a other.o\n\t$(CC) $^ -o $@\nlibapp.a: app.o\n\t$(AR) rcs $@ $^\n"
        "CFLAGS = -O2 -g -Wall -Werror -MMD\n-include *.d\n",
        [["make"]],
    ),
    "cmake": (
        "CMakeLists.txt",
        "cmake_minimum_required(VERSION 3.20)\nproject(app C)\n"
        "add_library(shade SHARED app.c other.c)\nadd_executable(app main.c)\n"
        "target_link_libraries(app shade)\n",
        [["cmake", "."], ["cmake", "--build", "."]],
    ),
}


@pytest.fixture
def standin(project):
    toolkit = cuda.Standin(project.build)
    project.environment["WEFT_NVCC"] = str(toolkit.nvcc)
    return toolkit


def runs_kernels(project, **variables):
    return any(each.kernels for each in cuda.offloads(run_app(project, **variables).stderr))


@pytest.mark.parametrize("system", one_in(2, SYSTEMS))
def test_a_build_system_gets_kernels(project, standin, system):
    name, text, commands = SYSTEMS[system]
    project.write(name, text)
    project.write("other.c", project.pipeline("other"))
    for command in commands:
        assert not project.run(*command, env={"CC": f"{project.tool} cc --to cuda"}).stderr
    assert runs_kernels(project) and not runs_kernels(project, WEFT_GPUS="0")


def test_a_committed_rewrite_links_with_the_shared_library(project, standin):
    project.weft("rewrite", "-i", *CUDA, "app.c")
    headers = f"-I{project.build}/include"
    project.run(standin.nvcc, "-std=c++17", headers, "-c", "app.weft.cu", "-o", "kernels.o")
    (project / "libweft.so.0").symlink_to(max(project.build.glob("shared/libweft.so.*")))
    files = ["app.c", "app.weft.c", "main.c", "kernels.o", "libweft.so.0"]
    project.run("cc", "-O2", headers, *files, *standin.libraries, "-o", "app")
    assert runs_kernels(project, LD_LIBRARY_PATH=".")


# ---- The real toolkit ----


@needs_nvcc
def test_nvcc_builds_among_odd_names(project):
    run_app(project, build_among_odd_names(project))


@needs_nvcc
@pytest.mark.thorough
def test_joined_objects_keep_their_kernels_in_every_link(project):
    project.write("other.c", project.pipeline("other"))
    project.write("counter.c", COUNTER)
    flags = ["-O2", "-g", "-flto", "-fPIC", "-Wall", "-Werror"]
    assert not project.weft("cc", *CUDA, *flags, "-c", "app.c", "other.c").stderr
    assert b"/weft-" not in (project / "app.o").read_bytes().replace(bytes(project.build), b"")
    project.weft("cc", *CUDA, "-r", "app.o", "other.o", "-o", "both.o")
    project.run("ar", "rcs", "libapp.a", "app.o", "other.o")
    counted = ["counter.c", "-Wl,--wrap=__cudaRegisterFatBinary"]
    for arguments, count in {
        "--to cuda -flto -Wl,--gc-sections app.o other.o": 2,
        "--to cuda -static both.o": 2,
        "--to cuda -L. -lapp": 1,
        "libapp.a": 1,
    }.items():
        project.weft("cc", "main.c", *counted, *arguments.split(), "-o", "app")
        assert run_app(project, WEFT_GPUS="0").stdout.count("kernels") == count, arguments

    project.weft("cc", *CUDA, "-shared", "-fPIC", *counted, "both.o", "-Wl,-z,defs", "-o", "app.so")
    project.weft("cc", "main.c", project / "app.so", "-o", "app", env=MISSING)
    assert run_app(project).stdout.count("kernels") == 2


@needs_nvcc
def test_without_a_device_the_program_runs_on_the_cores(project):
    project.weft("cc", *CUDA, "app.c", "main.c", "-o", "app")
    [offload] = cuda.offloads(run_app(project, CUDA_VISIBLE_DEVICES="").stderr)
    assert (offload.runs, offload.refusals) == (0, 1) and offload.reason
