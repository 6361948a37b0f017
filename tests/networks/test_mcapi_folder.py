"""The folder of `weft rewrite --to mcapi -o` builds with no header of Weft's but MCAPI's own."""

import shutil
import subprocess

import pytest

NETWORK = """\
#include <stdio.h>
#include <weft/network.h>
#pragma weft process
static void source(weft_channel *out) { weft_write(out, &(int){6}, sizeof(int)); }
#pragma weft process
static void sink(weft_channel *in) { for (int n; weft_read(in, &n, sizeof n);) printf("%d", n); }
int main(void) {
#pragma weft network
  {
    weft_channel *link = weft_open("link", 8);
    source(link);
    sink(link);
  }
}
"""

PIPELINE = """\
#include <stdio.h>
int main(void) {
#pragma weft pipeline
  for (int i = 2; i < 4; i++) {
#pragma weft stage
    int n = 3 * i;
#pragma weft stage
    printf("%d", n);
  }
}
"""


@pytest.mark.parametrize(
    ("source", "printed"), [(NETWORK, "6"), (PIPELINE, "69")], ids=["network", "pipeline"]
)
def test_it_builds_on_a_vendors_headers(build, tmp_path, source, printed):
    def run(*words):
        result = subprocess.run(words, cwd=tmp_path, capture_output=True, text=True, timeout=60)
        assert result.returncode == 0, result.stderr
        return result.stdout

    (tmp_path / "app.c").write_text(source)
    (tmp_path / "vendor").mkdir()
    for header in (build / "include").glob("mca*.h"):
        shutil.copy(header, tmp_path / "vendor")
    run(build / "bin/weft", "rewrite", "--to", "mcapi", "-o", "out", "app.c")
    assert (tmp_path / "out/app.weft.c").exists() and not list(tmp_path.glob("out/include/mca*.h"))
    run("make", "-C", "out", "CFLAGS=-O0", "MCAPI_CFLAGS=-I../vendor")
    assert run("out/app") == printed
