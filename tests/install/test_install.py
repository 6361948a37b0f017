"""make install, make uninstall and make deb, and a sample built with what they give."""

import os
import re
import shutil

import pytest

# toggle leaves two flat halves as they are.
PICTURE = b"P5\n16 8\n255\n" + bytes([10] * 8 + [200] * 8) * 8
VOLUME = f"volume {64 * 210}\n"


@pytest.fixture
def work(root, tmp_path):
    """A folder of the user's, with a sample and a picture."""
    folder = tmp_path / "work"
    folder.mkdir()
    shutil.copy(root / "samples/toggle/toggle.c", folder)
    (folder / "in.pgm").write_bytes(PICTURE)
    return folder


@pytest.fixture
def run_sample(run, work):
    """Checks the result of work/toggle, and returns its statistics."""

    def run_it():
        channels = {"FREIA_IN0": "in.pgm", "FREIA_OUT0": "out.pgm"}
        result = run("./toggle", cwd=work, WEFT_STATS=1, **channels)
        assert (result.stdout, (work / "out.pgm").read_bytes()) == (VOLUME, PICTURE)
        return result.stderr

    return run_it


def is_rewritten(statistics):
    return statistics.endswith("ran 1, fell back 0\nweft: library: 0 operations\n")


def files_under(folder):
    return {str(path.relative_to(folder)) for path in folder.rglob("*") if not path.is_dir()}


def test_destdir_stages_and_uninstall_removes(make, tmp_path):
    places = [f"DESTDIR={tmp_path}", "PREFIX=/opt/weft"]
    make("install", *places)
    prefix = tmp_path / "opt/weft"
    assert files_under(prefix) >= {"bin/weft-cc", "lib/libweft.so", "share/man/man1/weft.1"}
    assert (prefix / "share/weft/report.html").is_file()
    assert (prefix / "include/weft/cuda/module.cuh").is_file()
    for path in tmp_path.rglob("*"):
        assert path.stat().st_mode & 0o777 in (0o644, 0o755), path  # whatever the umask
        assert path.resolve().is_relative_to(tmp_path)
    assert (prefix / "lib/pkgconfig/weft.pc").read_text().startswith("prefix=/opt/weft\n")

    (prefix / "include/other.h").touch()
    make("uninstall", *places)
    assert files_under(tmp_path) == {"opt/weft/include/other.h"}
    assert not (prefix / "include/weft").exists()


def test_a_relative_prefix_is_recorded_whole(make, root, tmp_path, installation_at):
    make("install", f"PREFIX={os.path.relpath(tmp_path, root)}")
    folder = installation_at(tmp_path).flags()[0].removeprefix("-I")
    assert os.path.isabs(folder) and os.path.samefile(folder, tmp_path / "include")


def test_weft_cc_links_the_static_library(installed, run, work, run_sample):
    installed.weft("cc", "toggle.c", "-o", "toggle", cwd=work)
    assert is_rewritten(run_sample())
    assert "libweft" not in run("readelf", "-d", work / "toggle").stdout


def test_pkg_config_links_either_library(installed, run, work, run_sample):
    run("cc", "toggle.c", *installed.flags(), "-o", "toggle", cwd=work)
    assert re.fullmatch(r"weft: library: [1-9]\d* operations\n", run_sample())

    installed.weft("rewrite", "-i", "toggle.c", cwd=work)
    run("cc", "-O2", "-c", "toggle.c", "toggle.weft.c", installed.flags()[0], cwd=work)
    link = ["cc", "toggle.o", "toggle.weft.o", "-o", "toggle"]
    run(*link, *installed.flags(), cwd=work)
    assert is_rewritten(run_sample())
    assert "[libweft.so.0]" in run("readelf", "-d", work / "toggle").stdout
    run(*link, "-static", *installed.flags("--static"), cwd=work)
    assert is_rewritten(run_sample())


def test_the_shared_library_exports_only_the_interface(installed, run):
    def defined(option, library):
        listing = run("nm", option, "--defined-only", installed.prefix / "lib" / library).stdout
        return set(re.findall(r" [A-Z] (\w+)", listing))

    headers = "".join(path.read_text() for path in (installed.prefix / "include").rglob("*.h"))
    public = set(re.findall(r"\b((?:freia|mcapi|weft)_\w+)[(\[]", headers))
    assert defined("-D", "libweft.so") == defined("-g", "libweft.a") & public


def test_the_package_works_where_it_is_unpacked(
    make, build, run, tmp_path, installation_at, work, run_sample
):
    make("deb")
    package = max(build.glob("weft_*.deb"), key=os.path.getmtime)
    needs = run("dpkg-deb", "-f", package, "Depends").stdout
    for name in ("libclang1-", "libclang-common-", "libgvc", "libpng-dev", "c-compiler"):
        assert name in needs
    listing = run("dpkg-deb", "-c", package).stdout.splitlines()
    assert all(re.match(r"(.rw.r-.r-.|lrwxrwxrwx) root/root", line) for line in listing)

    run("dpkg-deb", "-x", package, tmp_path)
    assert "MIT License" in (tmp_path / "usr/share/doc/weft/copyright").read_text()
    assert (tmp_path / "usr/share/bash-completion/completions/weft-cc").is_file()
    assert "rpath" not in (tmp_path / "usr/lib/pkgconfig/weft.pc").read_text()
    installation_at(tmp_path / "usr").weft("cc", "toggle.c", "-o", "toggle", cwd=work)
    assert is_rewritten(run_sample())


@pytest.mark.thorough
def test_a_clone_installs_and_may_then_go(root, run, tmp_path, installation_at, work, run_sample):
    """The repository is made from the working tree, so that uncommitted edits count."""
    origin, clone, prefix = tmp_path / "origin.git", tmp_path / "clone", tmp_path / "prefix"
    git = ["git", f"--git-dir={origin}", f"--work-tree={root}"]
    run("git", "init", "--bare", origin)
    run(*git, "add", "--all", cwd=root)
    identity = ["-c", "user.name=test", "-c", "user.email=test@weft.invalid"]
    run(*git, *identity, "commit", "--no-gpg-sign", "-m", "All")
    run("git", "clone", origin.as_uri(), clone)
    run("make", "-j2", "install", f"PREFIX={prefix}", "CFLAGS=", cwd=clone)
    shutil.rmtree(clone)

    installation_at(prefix).weft("cc", "toggle.c", "-o", "toggle", cwd=work)
    assert is_rewritten(run_sample())
    assert "<svg" in installation_at(prefix).weft("graph", "--format=svg", work / "toggle.c").stdout
