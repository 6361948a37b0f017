"""What the tests of `weft report` share: a network to report on, and ways to read the page."""

from support.browser import Browser

NODE = ".graph:not([hidden]) .node .title"

CHAIN = """\
#include <stdio.h>
#include <weft/network.h>

#pragma weft process
static void count(weft_channel *out) {
  for (int i = 0; i < 20; i++)
    weft_write(out, &i, sizeof i);
}

#pragma weft process
static void step(weft_channel *in, weft_channel *out) {
  for (int x; weft_read(in, &x, sizeof x);)
    weft_write(out, &x, sizeof x);
}

#pragma weft process
static void print(weft_channel *in) {
  for (int x; weft_read(in, &x, sizeof x);)
    printf("%d\\n", x);
}

int main(int argc, char **argv) {
#pragma weft network
  {
    weft_channel *link[STEPS + 1];
    for (int i = 0; i <= STEPS; i++)
      link[i] = weft_open("link", 64);
    count(link[0]);
    for (int i = 0; i < STEPS; i++)
      step(link[i], link[i + 1]);
    print(link[STEPS]);
  }
}
"""


def shown_line(page: Browser) -> tuple[str, int, str]:
    """The file, number and text of the marked source line, which must be in sight."""
    (line,), (pane,) = page.boxes(".marked > code"), page.boxes(".source .scroller")
    assert pane["top"] <= line["top"] < line["bottom"] <= pane["bottom"]
    (file,), (number,) = page.each("select", "it.value"), page.each(".marked", "it.dataset.line")
    return file, int(number), page.texts(".marked > code")[0].strip()


def line_of(source: str, text: str) -> tuple[int, str]:
    """The number and the text of the first line that holds `text`."""
    lines = enumerate(source.split("\n"), 1)
    return next((number, line.strip()) for number, line in lines if text in line)


def rows(page: Browser, panel: str) -> list[list[str]]:
    return page.each(f"{panel} tbody tr", "[...it.cells].map(cell => cell.textContent.trim())")


def tiles(page: Browser, part: str) -> dict[str, str]:
    return dict(zip(page.texts(f"{part} .label"), page.texts(f"{part} .value"), strict=True))


def seconds(text: str) -> float:
    number, unit = text.split()
    return float(number) * {"s": 1, "ms": 1e-3, "µs": 1e-6}[unit]
