"""The man page keeps up with --help."""

import re

import pytest

OPTION = re.compile(r"(?<![\w-])--?[a-z][a-z-]*")


@pytest.fixture(scope="module")
def page(root, run):
    result = run("groff", "-man", "-ww", "-Tascii", "-P-cbou", "-rLL=200n", root / "doc/weft.1")
    assert result.stderr == ""
    return result.stdout


def test_it_has_the_commands_and_options_of_the_help(page, build, run):
    overview = run(build / "bin/weft", "--help").stdout
    commands = re.findall(r"^  (\w+)  ", overview, re.MULTILINE)
    sections = dict(re.findall(r"^   weft (\w+)\n((?:    .*\n|\n)*)", page, re.MULTILINE))
    assert "rewrite" in commands and sorted(sections) == sorted(commands)

    shared = re.search(r"^OPTIONS\n((?: .*\n|\n)*)", page, re.MULTILINE)[1]
    for command in commands:
        described = run(build / "bin/weft", command, "--help").stdout
        listed = set(OPTION.findall(" ".join(re.findall(r"^  (-.*?)  ", described, re.MULTILINE))))
        own = re.findall(r"^ {7}(--?[a-z][a-z-]*)", sections[command], re.MULTILINE)
        assert "--help" in listed
        assert set(own) <= listed <= set(own + OPTION.findall(shared)), command
