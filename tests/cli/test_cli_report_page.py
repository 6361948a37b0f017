"""weft report: the page keeps users' text as text, loads nothing, and copes with large graphs."""

import io
import itertools
import json
import os
import random
import re
import shlex

import pytest
from PIL import Image, ImageStat
from support.pages import CHAIN, NODE, line_of, rows, shown_line

MARKUP = "</script><!--<img src=x onerror=alert(1)>'\"&amp;]]> é日本 @FINDINGS@"
FILE_MARKUP = "<img src=x onerror=alert(1)>'&amp;é"


def assert_no_markup_ran(page):
    assert page.texts("img") == []
    assert len(page.texts("script")) == 2


def test_markup_in_sources_and_names_stays_text(project, report):
    literal = json.dumps(MARKUP, ensure_ascii=False)
    source = f"/* {MARKUP} */\n" + CHAIN.replace('"link"', literal)
    source = source.replace("    count(link", f"    // {MARKUP}\n    count(link")
    name = f"</script>/{FILE_MARKUP}.c"
    project.write(name, source)
    page = report(name, "--", "-DSTEPS=1", f"-DUNUSED={MARKUP}")
    assert_no_markup_ran(page)
    assert page.texts("h1") == [f"{FILE_MARKUP}.c"]
    assert shlex.split(page.texts(".command")[0])[-1] == f"-DUNUSED={MARKUP}"
    assert page.texts(".line > code") == source.splitlines()
    assert sorted(row[0] for row in rows(page, ".fifos")) == [f"{MARKUP}_0", f"{MARKUP}_1"]
    page.click(NODE, "step")
    assert shown_line(page) == (name, *line_of(source, "step(link"))
    assert f"({MARKUP}_0)" in page.texts(".processes .inspector")[0]


def test_markup_in_names_of_tasks_stays_text(project, report):
    names = [MARKUP, "__proto__", "a [1/2]", "a"]
    tasks = [{"name": name, "cpu": 5} for name in names]
    edges = [{"from": MARKUP, "to": name} for name in names[1:]]
    project.write('"graph".json', json.dumps({"tasks": tasks, "edges": edges}, indent=1))
    page = report('"graph".json')
    assert_no_markup_ran(page)
    assert sorted(page.texts(".span")) == sorted(names)
    page.enter(".graph input", "<IMG")
    assert page.texts(".facts strong") == [MARKUP]
    assert json.dumps(MARKUP) in shown_line(page)[2]


def test_markup_in_names_of_dol_channels_stays_text(project, root, report):
    for path in (root / "samples/networks/sorter").rglob("*.*"):
        text = path.read_text().replace('name="tickets"', 'name="&lt;img src=x&gt;"')
        project.write(path.relative_to(root / "samples/networks/sorter"), text)
    page = report("sorter.xml")
    assert_no_markup_ran(page)
    assert "<img src=x>" in page.texts(".edge title")


def test_any_bytes_are_shown_at_the_right_lines(project, report):
    comment = b"/* \xff\xc0\xaf \xed\xa0\x80 \x01\x1b \xe2\x80\xae \xe2\x80\xa8 caf\xc3\xa9 */"
    source = (
        b"\xef\xbb\xbf" + comment + b"\r\n" + project.pipeline().encode().replace(b"\n", b"\r\n")
    )
    name = os.fsdecode(b"caf\xe9\t.c")
    project.write(name, source.rstrip())
    page = report(name)
    shown = "/* ��� ��� <U+0001><U+001B> <U+202E> \u2028 café */"
    assert page.texts(".line > code") == [shown, *project.pipeline().splitlines()]
    assert page.texts(".row code")[0] == shown
    page.click(NODE, "xor")
    assert shown_line(page) == (r'"caf\351\011.c"', 6, "freia_aipo_xor(out, out, in);")


def test_the_page_refers_to_nothing_and_runs_no_other_script(project, app, browser):
    project.weft("report", "app.c", "-o", "page.html")
    html = (project / "page.html").read_text()
    assert re.findall(r"\w+://[^\"]*", html) == ["http://www.w3.org/2000/svg"]  # a name
    assert "default-src 'none'" in html
    project.write("page.html", html.replace("</body>", "<script>window.ran = 1</script></body>"))
    browser.open(project / "page.html")
    assert all(link.startswith("#") for link in browser.each("[href]", "it.getAttribute('href')"))
    assert browser.texts("[src], link") == []
    assert browser.evaluate("window.ran") is None
    (refusal,) = browser.faults()
    assert "Content Security Policy" in refusal["entry"]["text"]


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_the_page_follows_the_colour_scheme_until_it_is_switched(app, report, scheme):
    page = report("app.c", scheme=scheme)

    def is_dark():
        grey = ImageStat.Stat(Image.open(io.BytesIO(page.screenshot())).convert("L"))
        assert grey.extrema[0][1] - grey.extrema[0][0] > 180  # the text stands out
        return grey.mean[0] < 128

    assert is_dark() == (scheme == "dark")
    page.click("nav button", "Theme")
    assert is_dark() != (scheme == "dark")


def test_on_a_narrow_screen_the_source_comes_when_it_is_wanted(project, app, report):
    page = report("app.c", size=(420, 800))
    assert page.evaluate("document.documentElement.scrollWidth") <= 420
    assert page.boxes(".source")[0]["height"] == 0
    page.click(NODE, "xor")
    assert shown_line(page) == ("app.c", *line_of(project.pipeline(), "xor"))


# ---- Large graphs ----


def assert_nodes_are_apart(page, count):
    boxes = page.boxes(".node > rect")
    assert len(boxes) == count
    for first, second in itertools.combinations(boxes, 2):
        ends = (("left", "right"), ("top", "bottom"))
        assert any(first[high] < second[low] or second[high] < first[low] for low, high in ends)


def is_in_frame(page, box):
    frame = page.boxes(".frame")[0]
    ends = (("left", "right"), ("top", "bottom"))
    return all(frame[low] <= box[low] and box[high] <= frame[high] for low, high in ends)


def assert_chosen_is_legible(page, name):
    assert page.texts(".chosen .title") == [name]
    (box,) = page.boxes(".chosen .title")
    assert is_in_frame(page, box)
    assert box["height"] >= 11


def test_a_long_chain_starts_folded_and_a_search_unfolds_it(project, report):
    project.write("chain.c", CHAIN)
    page = report("chain.c", "--", "-DSTEPS=498")
    assert page.texts(NODE) == ["count", "step ×498", "print"]
    page.enter(".graph input", "step_317")
    assert_chosen_is_legible(page, "step_317")
    assert_nodes_are_apart(page, 500)
    page.click(".inspector .link", "step_318")
    assert_chosen_is_legible(page, "step_318")
    page.click(".graph .tool", "Fold alike")
    page.click(NODE, "step ×498", times=2)
    assert len(page.texts(NODE)) == 500
    page.click(".fifos .more")
    assert len(rows(page, ".fifos")) == 499


def test_only_equal_steps_in_a_row_fold_in_an_image_region(project, report):
    body = "freia_cipo_erode(out, in, 8, 20);\nfreia_aipo_xor(out, out, in);\n"
    body += "freia_cipo_erode(out, out, 8, 30);\n"
    project.write(
        "app.c", f"#include <freia.h>\nvoid f(freia_data2d *out, freia_data2d *in) {{\n{body}}}"
    )
    page = report("app.c")
    assert page.texts(NODE) == ["load in", "erode_8c ×20", "xor", "erode_8c ×30", "store out"]


def test_a_tangle_of_500_tasks_can_be_searched_dragged_and_zoomed(project, report):
    chance = random.Random(1)
    pairs = sorted({(chance.randrange(to), to) for to in range(1, 500) for _ in range(3)})
    graph = {
        "tasks": [{"name": f"t{number}", "cpu": 1} for number in range(500)],
        "edges": [{"from": f"t{first}", "to": f"t{second}"} for first, second in pairs],
    }
    source = json.dumps(graph, indent=1)
    project.write("graph.json", source)
    page = report("--cores", "1", "graph.json")
    assert_nodes_are_apart(page, 500)
    ends = page.each(".edge .line", f"[0, it.getTotalLength()].map(length => {POINT_ON_SCREEN})")
    boxes = page.boxes(".node > rect")
    assert sorted(tuple(touched(boxes, end) for end in edge) for edge in ends) == pairs

    page.enter(".graph input", "t444")
    assert_chosen_is_legible(page, "t444")
    assert shown_line(page) == ("graph.json", *line_of(source, '"t444"'))
    page.centre(".canvas")
    (before,) = page.boxes(".chosen rect")
    page.drag(".canvas", 40, 0)
    assert page.boxes(".chosen rect")[0]["x"] == pytest.approx(before["x"] + 40, abs=0.1)
    page.zoom_in(".canvas")
    assert page.boxes(".chosen rect")[0]["width"] == pytest.approx(1.5 * before["width"], abs=0.1)
    page.click(".graph .tool", "Expand")
    assert page.boxes(".frame")[0]["height"] > 700
    page.click(".graph .tool", "Fit")
    assert is_in_frame(page, page.boxes(".canvas > g")[0])


POINT_ON_SCREEN = """(({x, y}) => new DOMPoint(x, y).matrixTransform(it.getScreenCTM()).toJSON())(
  it.getPointAtLength(length))"""


def touched(boxes, point):
    return next(
        number
        for number, box in enumerate(boxes)
        if box["left"] - 1 <= point["x"] <= box["right"] + 1
        and box["top"] - 1 <= point["y"] <= box["bottom"] + 1
    )
