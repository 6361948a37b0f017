"""A program and a shared library that both hold regions, each with either form of libweft."""

import collections
import re
from pathlib import Path

import pytest

HERE = Path(__file__).parent


@pytest.fixture(scope="module")
def link(installed, run, tmp_path_factory):
    """link("static", "host", ...) is through weft cc, and "shared" through pkg-config."""
    folder = tmp_path_factory.mktemp("objects")
    installed.weft("cc", "-fPIC", "-c", HERE / "host.c", HERE / "plugin.c", cwd=folder)

    def link_with(library, name, *arguments):
        if library == "static":
            installed.weft("cc", folder / f"{name}.o", *arguments)
        else:
            run("cc", folder / f"{name}.o", *arguments, *installed.flags())

    return link_with


@pytest.mark.parametrize("is_linked", [True, False], ids=["linked", "dlopen"])
@pytest.mark.parametrize("for_plugin", ["static", "shared"])
@pytest.mark.parametrize("for_host", ["static", "shared"])
def test_regions_run_in_both(link, run, tmp_path, for_host, for_plugin, is_linked):
    host, plugin = tmp_path / "host", tmp_path / "plugin.so"
    link(for_plugin, "plugin", "-shared", "-o", plugin)
    link(for_host, "host", "-o", host, *(["-Wl,--no-as-needed", plugin] if is_linked else []))
    result = run(host, *([] if is_linked else [plugin]), WEFT_THREADS=2, WEFT_STATS=1)

    runs = collections.Counter()
    for name, count in re.findall(r"(weft_\w+): ran (\d+), fell back 0", result.stderr):
        runs[name] += int(count)
    assert runs == {"weft_twice_1": 200, "weft_brighten_1": 200}
    assert set(re.findall(r"library: (\d+)", result.stderr)) == {"0"}
