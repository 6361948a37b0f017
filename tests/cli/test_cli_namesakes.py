"""An installed library may give its functions the names of the compiler's, less __builtin_."""

import pytest

PROGRAM = """\
#include <installed.h>
int values[4096];
#pragma weft tasks
void fill(void) {
  for (int i = 0; i < 4096; i++) {
    values[i] = i;
    %s;
  }
}
"""


@pytest.mark.parametrize("name", ["expect", "inf", "huge_val"])
def test_a_namesake_is_not_taken_for_a_built_in(project, name):
    project.write("system/installed.h", f"double {name}();\n")
    project.write("app.c", PROGRAM % (f"{name}(i, 0)" if name == "expect" else f"{name}()"))
    paths = {"C_INCLUDE_PATH": str(project.folder / "system")}
    result = project.weft("cc", "--explain", "--grain=0", "-w", "-c", "app.c", env=paths)
    assert f"it calls '{name}'" in result.stderr or f"'{name}' is not in sight" in result.stderr
