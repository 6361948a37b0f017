"""`weft verify`, on a program whose sources were edited after their rewrite."""

import json
import os
import pty
import re
import resource
import signal
import subprocess
from pathlib import Path

import numpy as np
import pytest

STEP = """\
#include <freia.h>
int fault(const char *step);
static void step(freia_data2d *out, freia_data2d *in) {
  freia_aipo_%s;
  freia_aipo_and(out, out, out);
}
void (*volatile %s_step)(freia_data2d *, freia_data2d *) = step;
void %s(freia_data2d *out, freia_data2d *in) { %s_step(out, in); }
"""

# Each region is weft_step_1 on line 5. Two have the same code, and one's path ends the other's;
# the third's has a comma.
OUTER, INNER, LIFT = "cap.c", "inner/cap.c", "lift,v2.c"
STEPS = {
    OUTER: ("cap_outer", "inf_const(out, in, 200)", '200 - fault("outer")'),
    INNER: ("cap_inner", "inf_const(out, in, 200)", '200 - fault("inner")'),
    LIFT: ("lift", "sup_const(out, in, 10)", '10 + fault("lift")'),
}


@pytest.fixture(scope="module")
def stale_program(tmp_path_factory, build):
    folder = tmp_path_factory.mktemp("stale")
    (folder / "inner").mkdir()
    for name, (function, call, _) in STEPS.items():
        source = folder / name
        source.write_text(STEP % (call, function, function, function))
        subprocess.run([build / "bin/weft", "rewrite", "-i", name], cwd=folder, check=True)
    for name, (_, _, edit) in STEPS.items():
        source = folder / name
        source.write_text(re.sub(r"in, \d+", f"in, {edit}", source.read_text()))
    sources = [*STEPS, *(name.replace(".c", ".weft.c") for name in STEPS)]
    main = Path(__file__).with_name("verified_program.c")
    libraries = [build / "lib/libweft.a", "-lpng", "-pthread"]
    command = ["cc", "-O2", f"-I{build}/include", main, *sources, *libraries, "-o", "app"]
    subprocess.run(command, cwd=folder, check=True)
    return folder / "app"


class Verifier:
    def __init__(self, project):
        self.project = project

    def text(self, script, *options, faults="", status=None, env=None, **keywords):
        """The report on a shell script, in which `app` is the program."""
        keywords |= {} if "input" in keywords or "stdin" in keywords else {"input": ""}
        return self.project.weft(
            *("verify", *options, "--", "sh", "-c", script),
            status=int(bool(faults)) if status is None else status,
            env={"FAULTS": faults} | (env or {}),
            **keywords,
        ).stdout

    def json(self, script, *options, **keywords):
        return json.loads(self.text(script, "--format", "json", *options, **keywords))


@pytest.fixture
def verify(project, stale_program):
    project.environment["PATH"] = f"{stale_program.parent}:{os.environ['PATH']}"
    return Verifier(project)


def clip(*frames, dtype="u1"):
    """PGM frames of 9x7 and grey 100, each with these pixels, by (x, y), changed."""
    stream = b""
    for changes in frames:
        pixels = np.full((7, 9), 100, dtype)
        for (x, y), value in changes.items():
            pixels[y, x] = value
        stream += b"P5 9 7 %d\n" % (256**pixels.itemsize - 1) + pixels.tobytes()
    return stream


def culprits(report):
    return [culprit["file"] for culprit in report["culprits"]]


def holds(found, **wanted):
    return {key: found.get(key) for key in wanted} == wanted


def test_a_faithful_program_is_verified(project, verify):
    project.write("in.pgm", clip({}, {(1, 1): 255}))
    text = verify.text("FREIA_IN0=in.pgm FREIA_OUT2=out.pgm app frames", "--output", "out.pgm")
    assert re.fullmatch(
        r"original:  \d+\.\d+ s\nrewritten: \d+\.\d+ s \(\d+\.\d times as fast\)\n"
        r"weft: verified: 3 regions ran, with the same status, stdout, stderr, 2 frames, 1 file\n",
        text,
    )
    report = verify.json("app print")
    assert holds(report, version=1, result="same", differences=[], culprits=[], warnings=[])
    assert [(each["file"], each["line"], each["name"]) for each in report["regions"]] == [
        (name, 5, "weft_step_1") for name in STEPS
    ]
    assert report["rewritten"]["status"] == "exit status 0"


def test_a_mismatch_names_the_pixel_and_the_region(project, verify):
    project.write("in.pgm", clip({}, {(6, 4): 255, (2, 5): 255}, {(0, 0): 255}))
    text = verify.text("FREIA_IN0=in.pgm FREIA_OUT2=out.pgm app frames", faults="inner")
    assert re.findall(r".*error: .*", text) == [
        "weft: error: channel 2 of app (out.pgm), frame 1, differs at x=6, y=4: "
        "199 in the original, 200 rewritten",
        "inner/cap.c:5: error: weft_step_1 changes the results",
    ]
    assert (project / "out.pgm").read_bytes().count(199) == 3  # the original's frames remain


@pytest.mark.parametrize("destination", ["-", "%03d.png", "%d.pgm", "/dev/null", ""])
def test_frames_are_compared_wherever_they_go(project, verify, destination):
    project.write("fdescio", "fdout2 { type = png; file = shot%d; }")
    frames = project.write("in.pgm", clip({}, {}, {(8, 6): -5}, dtype=">i2"))
    with frames.open() as stdin:
        report = verify.json(
            f"FREIA_IN0=- FREIA_OUT2={destination} app frames", faults="lift", stdin=stdin
        )
    pixel = report["differences"][0]
    assert holds(pixel, kind="frames", channel=2, frame=2, x=8, y=6, original=11, rewritten=10)
    assert culprits(report) == [LIFT]


@pytest.mark.parametrize(
    ("action", "details"),
    [
        ("vary-count", {"original_frames": 0, "rewritten_frames": 2}),
        ("vary-width", {"original_shape": "199x1 at 8 bits", "rewritten_shape": "200x1 at 8 bits"}),
    ],
)
def test_frames_may_differ_in_number_or_shape(verify, action, details):
    report = verify.json(f"FREIA_OUT2=/dev/null app {action}", faults="outer")
    assert holds(report["differences"][0], **details)
    assert culprits(report) == [OUTER]


@pytest.mark.parametrize(
    ("script", "details"),
    [
        ("echo a; app print", {"kind": "stdout", "line": 2, "original": "199", "rewritten": "200"}),
        ("app print >&2; echo later >/dev/stderr", {"kind": "stderr", "offset": 0}),
        ("exit $(app print)", {"kind": "status", "rewritten": "exit status 200"}),
        ("test $(app print) = 199 || kill -9 $$", {"rewritten": "signal 9 (Killed)"}),
        ("head -c 70000 /dev/zero; app print", {"message": "stdout differs at offset 70000"}),
        ("app print >out/a", {"kind": "output", "path": "out/a", "rewritten": "200"}),
        ("test $(app print) = 199 || touch out/a", {"path": "out/a", "original": "absent"}),
        ("ln -s $(app print) out/a", {"path": "out/a", "rewritten": "a link to 200"}),
        ("(sleep 0.1; app print) &", {"kind": "stdout"}),
    ],
)
def test_each_kind_of_result_is_compared(project, verify, script, details):
    (project / "out").mkdir()
    report = verify.json(script, "--output=out/", "--output=./out/a", faults="outer")
    [difference] = report["differences"]
    assert holds(difference, **details)
    assert culprits(report) == [OUTER]


@pytest.mark.parametrize(
    ("faults", "guilty", "together"),
    [("inner lift", [INNER, LIFT], False), ("outer inner", [OUTER, INNER], True)],
)
def test_several_regions_may_be_guilty(project, verify, faults, guilty, together):
    project.write("in.pgm", clip({(1, 1): 255, (2, 2): 0}))
    report = verify.json("FREIA_IN0=in.pgm FREIA_OUT2=- app frames", faults=faults)
    assert culprits(report) == guilty
    assert {culprit["needs_others"] for culprit in report["culprits"]} == {together}


@pytest.mark.parametrize("actions", ["frames die", "frames _exit", "fork frames"])
def test_a_run_is_recorded_however_it_ends(project, verify, actions):
    project.write("sub/in.pgm", clip({(3, 2): 0}))
    script = f"cd sub; FREIA_IN0=in.pgm FREIA_OUT2=/dev/null exec app {actions}"
    assert verify.json(script)["result"] == "same"
    report = verify.json(script, faults="lift")
    assert holds(report["differences"][0], x=3, y=2)
    assert culprits(report) == [LIFT]


def test_frames_that_change_their_destination_differ(project, verify):
    project.write("a", clip({(1, 1): 50}))
    project.write("b", clip({(2, 2): 0}))
    script = """set a b; test "$WEFT_OFF" = 1 || set b a
        FREIA_IN0=$1 FREIA_OUT2=1.pgm app frames 2>/dev/null
        FREIA_IN0=$2 FREIA_OUT2=2.pgm app frames 2>/dev/null"""
    assert [each["kind"] for each in verify.json(script, status=1)["differences"]] == ["frames"] * 2


def test_programs_may_start_in_any_order_and_write_under_any_name(project, verify):
    project.write("a", clip({(1, 1): 50}))
    project.write("b", clip({(2, 2): 0}))
    script = """order="a b"; test "$WEFT_OFF" = 1 || order="b a"
        for name in $order; do FREIA_IN0=$name FREIA_OUT2=$$.pgm app frames 2>/dev/null; done"""
    assert "2 frames" in verify.text(script)
    [pixel] = verify.json(script, faults="lift")["differences"]
    assert holds(pixel, x=2, y=2, original=11)


@pytest.mark.parametrize("script", ["date +%N", "touch out/$$", "echo >>log; cat log"])
def test_a_program_that_differs_from_itself_blames_no_region(project, verify, script):
    (project / "out").mkdir()
    text = verify.text(f"app print; {script}", "--output", "out", status=1)
    assert "error: the program differs from itself" in text
    assert "weft_step_1" not in text


def test_a_mismatch_is_found_beside_what_varies(verify):
    report = verify.json("app print; date +%N >&2", faults="inner")
    unsteady = {each["kind"]: each["unsteady"] for each in report["differences"]}
    assert unsteady == {"stdout": False, "stderr": True}
    assert culprits(report) == [INNER]


def test_a_difference_that_does_not_come_again_blames_no_region(verify):
    script = "app print; echo >>runs; test $(wc -l <runs) = 2"
    assert "no region was found to be the cause" in verify.text(script, status=1)


def test_it_fails_if_no_region_ran(verify):
    text = verify.text("echo no such file >&2; exit 4", status=1)
    assert 'the original ends with exit status 4; its stderr begins "no such file"' in text
    assert "error: no region ran" in text
    text = verify.text("app fall-back", status=1)
    assert "lift,v2.c:5: warning: weft_step_1 only fell back: in is 3x3, not 2x2" in text
    assert "error: no region ran" in text
    assert "note: weft_step_1 sometimes fell back" in verify.text("app print fall-back")


def test_the_users_switches_do_not_count(verify):
    switches = {"WEFT_OFF": "1", "WEFT_STATS": "1", "WEFT_JOURNAL": "/nowhere"}
    assert "3 regions ran" in verify.text("app print", env=switches)


def test_what_follows_the_dashes_is_the_programs(project, verify):
    project.write("show", '#!/bin/sh\napp print; printf "%s|" "$@" >words\n').chmod(0o755)
    words = ["--help", "--output", "$HOME *", "--", "", "--format=json"]
    for dashes in (["--"], []):
        assert "verified" in project.weft("verify", *dashes, "./show", *words, input="").stdout
        assert (project / "words").read_text() == "|".join([*words, ""])


@pytest.mark.parametrize(
    ("script", "message"),
    [
        ("WEFT_OFF= app print", "regions ran under WEFT_OFF=1"),
        ("trap '' XFSZ; ulimit -f 0; app print", "could not record its run"),
    ],
)
def test_a_run_that_cannot_be_trusted_is_an_error(project, verify, script, message):
    project.write("log", "mine\n")
    command = ["verify", "--output=log", "sh", "-c", f"echo more >>log; {script}"]
    assert message in project.weft(*command, status=2, input="").stderr
    assert project.files() == {"log": b"mine\n"}


# ---- Standard streams ----


def test_large_streams_pass_in_little_memory(project, verify):
    def limit():
        resource.setrlimit(resource.RLIMIT_AS, (48 << 20, 48 << 20))

    project.environment["WEFT_THREADS"] = "1"
    script = "app print; tee /dev/stderr copy; wc -c <copy >size"
    verify.text(script, input="0123456789abcde\n" * (4 << 20), preexec_fn=limit)
    assert (project / "size").read_text() == f"{64 << 20}\n"


def test_a_file_is_read_from_where_it_stood(project, verify):
    with project.write("input", "skipped\nread\n").open("rb", buffering=0) as stdin:
        stdin.seek(8)
        verify.text("app print; cat >>seen", stdin=stdin)
    assert (project / "seen").read_text() == "read\nread\n"


def test_a_later_run_may_read_further_in_a_pipe(project, verify):
    script = "test $(app print) = 199 || wc -c >size"
    verify.text(script, input="x" * 1_000_000, faults="outer", status=0)
    assert (project / "size").read_text() == "1000000\n"


def test_an_endless_input_is_not_read_to_its_end(project, verify):
    with subprocess.Popen(["yes"], stdout=subprocess.PIPE) as source:
        verify.text("app print; head -n 2 >>seen", stdin=source.stdout)
        source.kill()
    assert (project / "seen").read_text() == "y\n" * 4


@pytest.mark.parametrize(
    ("ends", "script"), [(os.pipe, "app print"), (pty.openpty, "app print; cat")]
)
def test_a_silent_input_is_not_waited_for(verify, ends, script):
    first, second = ends()
    assert "verified" in verify.text(script, stdin=first if ends is os.pipe else second)
    os.close(first)
    os.close(second)


def test_a_closed_input_stays_closed(project, verify):
    verify.text("app print; cat 2>>seen", preexec_fn=lambda: os.close(0))
    assert (project / "seen").read_text().count("cat: -: Bad file descriptor") == 2


# ---- Outputs ----

EDITS = """app print >>log; mkdir out/new && app print >out/new/file; cat out/old out/link
    rm -r out/old out/link out/deep; chmod 600 out/kept; ln -sf log out/link"""


def write_outputs(project):
    for name in ("log", "out/old", "out/kept", "out/deep/er/file"):
        project.write(name, f"{name}\n")
    (project / "out/link").symlink_to("kept")
    os.link(project / "log", project / "same log")
    os.utime(project / "log", (1000, 1000))


def state(project):
    paths = project.folder.rglob("*")
    return project.files(), {
        path: (path.lstat().st_mode, path.lstat().st_mtime_ns) for path in paths
    }


@pytest.mark.parametrize("outputs", [["log", "out"], ["."]])
@pytest.mark.parametrize(("faults", "pixel"), [("", b"200\n"), ("inner", b"199\n")])
def test_each_run_starts_from_the_users_outputs(project, verify, outputs, faults, pixel):
    write_outputs(project)
    options = [f"--output={output}" for output in outputs]
    report = verify.json(f"stat -c '%a %Y' log out/kept; {EDITS}", *options, faults=faults)
    assert report["original"]["status"] == "exit status 0"
    assert not any(each["unsteady"] for each in report["differences"])
    assert project.files() == {
        "log": b"log\n" + pixel,
        "same log": b"log\n" + pixel,
        "out/kept": b"out/kept\n",
        "out/new/file": pixel,
    }


def test_an_output_may_hold_the_temporary_folder(project, verify):
    (project / "tmp").mkdir()
    assert "1 file" in verify.text("app print >a", "--output=.", env={"TMPDIR": project / "tmp"})
    assert project.files() == {"a": b"200\n"}


def test_an_output_is_followed_through_a_link(project, verify):
    (project / "link").symlink_to("target")
    [difference] = verify.json("app print >>link", "--output=link", faults="outer")["differences"]
    assert holds(difference, path="target", original="199", rewritten="200")
    assert (project / "link").is_symlink()


def test_a_link_that_the_program_makes_is_not_passed_in_silence(verify):
    script = "app print >target; ln -sf target link"
    [warning] = verify.json(script, "--output=link")["warnings"]
    assert warning.endswith("add --output target")
    assert not verify.json(script, "--output=link")["warnings"]


def test_restoring_does_not_write_through_a_new_link(project, verify):
    project.write("input", "precious\n")
    project.write("out", "old\n")
    verify.text("app print; cat out; ln -f input out", "--output=out")
    assert project.files() == {"input": b"precious\n", "out": b"precious\n"}


def test_a_misspelt_output_gets_a_warning(verify):
    assert "warning: neither run wrote reslut" in verify.text("app print", "--output=reslut")


@pytest.mark.parametrize("run", [1, 2, 4])
@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_an_interrupt_brings_the_outputs_back(project, verify, tmp_path, run, number):
    write_outputs(project)
    before = state(project)
    script = f"""{EDITS}; echo >>{tmp_path}/runs
        test $(wc -l <{tmp_path}/runs) = {run} || exit 0
        kill -{int(number)} $PPID
        for _ in $(seq 200); do sleep 0.1; done
        touch {tmp_path}/survived"""
    assert not verify.text(
        script,
        *("--output=log", "--output=out"),
        faults="outer",
        status=-number,
        # A background job inherits SIGINT as ignored, and Weft respects that.
        preexec_fn=lambda: signal.signal(number, signal.SIG_DFL),
    )
    assert not (tmp_path / "survived").exists()
    assert state(project) == before


def test_outputs_that_cannot_be_restored_are_kept(project, verify):
    project.write("sub/log", "mine\n")
    command = ["verify", "--output=sub/log", "sh", "-c", "app print; rm -r sub"]
    result = project.run(project.tool, *command, status=2, input="")
    kept = Path(re.search(r"are kept in (.*)", result.stderr)[1])
    assert [path.read_text() for path in kept.iterdir()] == ["mine\n"]
