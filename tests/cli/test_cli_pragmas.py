"""The spellings of a pragma."""

import pytest


@pytest.mark.parametrize(
    "pragma",
    [
        "# /* a */ pragma weft \\\n off // b",
        '_Pragma("weft off")',
        '_Pragma /* a */ (\n"weft off" /* b */ )',
        '_Pragma(L"weft off")',
        '_Pragma("weft/* a */off")',
    ],
)
def test_any_spelling_of_off_is_honoured(project, app, pragma):
    assert "weft_shade_1" in project.weft("diff", app).stdout
    project.write("app.c", project.pipeline().replace("void", f"{pragma}\nvoid"))
    result = project.weft("diff", app)
    assert (result.stdout, result.stderr) == ("", "")
