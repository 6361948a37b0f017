"""The installed completion, in an interactive bash on a terminal."""

import os
import pty
import re
import select
import subprocess

import pytest

# Control-T prints the line as it stands, and clears it.
STARTUP = r"""
PS1=
source "$PREFIX/share/bash-completion/completions/weft"
bind -x '"\C-t": printf "<<%s>>\n" "$READLINE_LINE"; READLINE_LINE='
echo "<<ready>>"
"""
TAB, EVERY_MATCH = "\t", "\033*"


@pytest.fixture(scope="module")
def type_in(installed, tmp_path_factory):
    """Presses the keys, and returns the line that results."""
    folder = tmp_path_factory.mktemp("completion")
    (folder / "outputs").mkdir()
    for name in ("app.c", "out.c", "my board.json"):
        (folder / name).touch()
    (folder / "startup").write_text(STARTUP)
    screen, terminal = pty.openpty()
    path = f"{installed.prefix}/bin:{os.environ['PATH']}"
    bash = subprocess.Popen(
        ["bash", "--rcfile", "startup", "-i"],
        cwd=folder,
        env={
            "PATH": path,
            "PREFIX": installed.prefix,
            "TERM": "dumb",
            "INPUTRC": os.devnull,
            "HOME": folder,
        },
        stdin=terminal,
        stdout=terminal,
        stderr=terminal,
        start_new_session=True,
    )

    def next_line():
        shown = b""
        while not (line := re.search(b"<<(.*)>>", shown)):
            assert select.select([screen], [], [], 30)[0], shown
            shown += os.read(screen, 4096)
        return line[1].decode()

    def press(keys):
        os.write(screen, f"{keys}\x14".encode())
        return next_line()

    assert next_line() == "ready"
    yield press
    bash.kill()
    bash.wait()
    os.close(screen)
    os.close(terminal)


@pytest.mark.parametrize(
    ("typed", "added"),
    [
        ("weft sim", "ulate "),
        ("weft help rew", "rite "),
        ("weft --v", "ersion "),
        ("weft --cores 4 gr", "aph "),
        ("weft rewrite --und", "o "),
        ("weft diff --und", ""),
        ("weft graph --format p", "romela "),
        ("weft check --format p", ""),
        ("weft graph --format=j", "son "),
        ("weft graph --to a", "gents "),
        ("weft check --platform st", "horm "),
        ("weft check --platform my", "\\ board.json "),
        ("weft check --mapping=my", "\\ board.json "),
        ("weft diff a", "pp.c "),
        ("weft diff --cores a", ""),
        ("weft diff -p o", "utputs/"),
        ("weft diff 'a b.c' -- -DX --exp", "lain "),
        ("weft cc -p a", "pp.c "),
        ("weft-cc --to cu", "da "),
        ("weft verify --o", "utput "),
        ("weft verify -- ./app --o", ""),
    ],
)
def test_tab(type_in, typed, added):
    assert type_in(typed + TAB) == typed + added


def test_it_offers_what_the_help_lists(type_in, installed):
    commands = re.findall(r"^  (\w+)  ", installed.weft("help").stdout, re.MULTILINE)
    assert sorted(type_in(f"weft {EVERY_MATCH}").split()[1:]) == sorted([*commands, "help"])
    for command in commands:
        rows = re.findall(
            r"^  (-[-\w]+)(?:, (-\S+))?", installed.weft("help", command).stdout, re.MULTILINE
        )
        offered = type_in(f"weft {command} -{EVERY_MATCH}").split()[2:]
        assert set(offered) == {name for row in rows for name in row if name}
