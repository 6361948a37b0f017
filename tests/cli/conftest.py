"""A user's project in a temporary folder, with the tool to run on it."""

import os
import subprocess

import pytest
from support.browser import Browser

PIPELINE = """\
#include <freia.h>

void NAME(freia_data2d *out, freia_data2d *in) {
  freia_aipo_add_const(out, in, 3);
  freia_aipo_xor(out, out, in);
}
"""

# Prints 5, which is (1 + 3) ^ 1.
MAIN = """\
#include <freia.h>
#include <string.h>

void shade(freia_data2d *out, freia_data2d *in);

#pragma weft off
int main(void) {
  freia_data2d *in = freia_common_create_data(8, 4, 4);
  freia_data2d *out = freia_common_create_data(8, 4, 4);
  memset(in->raw, 1, 16);
  shade(out, in);
  printf("%d\\n", *(uint8_t *)out->raw);
  freia_common_destruct_data(in);
  freia_common_destruct_data(out);
  return 0;
}
"""


class Project:
    def __init__(self, folder, build):
        self.folder = folder / "project"
        self.temporary = folder / "temporary files"
        self.folder.mkdir()
        self.temporary.mkdir()
        self.build = build
        self.tool = build / "bin/weft"
        self.environment = {
            key: value
            for key, value in os.environ.items()
            if not key.startswith(("WEFT_", "GIT_", "MAKE", "NO_COLOR"))
        } | {"TMPDIR": str(self.temporary), "LC_ALL": "C", "TERM": "xterm"}

    def __truediv__(self, name):
        return self.folder / name

    @staticmethod
    def pipeline(function="shade"):
        """A source with one region."""
        return PIPELINE.replace("NAME", function)

    def write(self, name, contents):
        path = self / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(contents.encode() if isinstance(contents, str) else contents)
        return path

    def write_main(self):
        return self.write("main.c", MAIN)

    def files(self):
        """The contents of every file, by its name."""
        paths = (path for path in self.folder.rglob("*") if path.is_file())
        return {str(path.relative_to(self.folder)): path.read_bytes() for path in paths}

    def run(self, *command, status=0, env=None, cwd=".", text=True, **options):
        result = subprocess.run(
            command,
            cwd=self / cwd,
            env=self.environment | (env or {}),
            capture_output=True,
            text=text,
            timeout=120,
            **options,
        )
        assert result.returncode == status, result.stderr
        return result

    def weft(self, *arguments, **options):
        result = self.run(self.tool, *arguments, **options)
        assert not list(self.temporary.iterdir())
        return result

    def runs_region(self, program, expected="5\n"):
        """Whether a program built from main.c took generated code. Its result must be right."""
        result = self.run(self / program, env={"WEFT_STATS": "1"})
        assert result.stdout == expected
        return "ran 1, fell back 0" in result.stderr


@pytest.fixture
def project(tmp_path, build):
    return Project(tmp_path, build)


@pytest.fixture
def app(project):
    """app.c, which has one region."""
    return project.write("app.c", project.pipeline())


@pytest.fixture(scope="session")
def browser(tmp_path_factory):
    chromium = Browser(tmp_path_factory.mktemp("chromium"))
    yield chromium
    chromium.close()


@pytest.fixture
def report(project, browser):
    """Runs weft report and opens its page, on which nothing may then go wrong."""

    def show(*arguments, status=0, **view):
        project.weft("report", "-o", "page.html", *arguments, status=status, text=False)
        browser.open(project / "page.html", **view)
        return browser

    yield show
    assert browser.faults() == []
