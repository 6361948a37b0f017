// The pane that shows the sources, with Weft's messages at their lines.

const SHEET_LINES = 200; // the browser lays out only the sheets that are in sight

class SourcePane {
  /** @param {Findings} findings */
  constructor(findings) {
    this.sources = findings.sources;
    this.messages = grouped(findings.messages, (message) => message.file);
    /** @type {Map<string, HTMLElement>} */
    this.listings = new Map();
    this.menu = element(
      "select",
      "",
      this.sources.map(({ path }) => new Option(path, path)),
    );
    setAttributes(this.menu, { "aria-label": "File" });
    this.menu.addEventListener("change", () => this.turnTo({ file: this.menu.value }));
    this.scroller = element("div", "scroller");
    const close = button("Close", "Hide the source", () => this.root.classList.remove("raised"));
    this.root = element("aside", "source", element("header", "", this.menu, close), this.scroller);
    if (this.sources.length) this.open(this.sources[0].path);
  }

  /** @param {string} path */
  list(path) {
    const text = this.sources.find((source) => source.path === path)?.text ?? "";
    const said = grouped(this.messages.get(path) ?? [], (message) => message.line);
    const lines = colouredLines(text).map((pieces, index) => {
      const remarks = said.get(index + 1)?.map((message) => inlineMessage(message));
      const line = element("div", "line", element("code", "", pieces), remarks);
      return setAttributes(line, { "data-line": index + 1 });
    });
    const sheets = grouped(lines, (line) => Math.floor(Number(line.dataset.line) / SHEET_LINES));
    const columns = greatest(text.split("\n"), (line) => line.replaceAll("\t", "    ").length);
    const listing = element(
      "div",
      "listing",
      [...sheets.values()].map((sheet) => element("div", "sheet", sheet)),
    );
    return styled(listing, { "--columns": columns, "--sheet-lines": SHEET_LINES });
  }

  /** @param {string} path */
  open(path) {
    const listing = this.listings.get(path) ?? this.list(path);
    this.listings.set(path, listing);
    this.menu.value = path;
    if (!listing.parentNode) this.scroller.replaceChildren(listing);
    return listing;
  }

  /**
   * Scrolls to a place. On a narrow screen the pane stays hidden until it is raised.
   * @param {Place} place
   */
  turnTo({ file, line = 1 }) {
    this.scroller.querySelector(".marked")?.classList.remove("marked");
    const row = file && this.open(file).querySelector(`[data-line="${line}"]`);
    if (!(row instanceof HTMLElement)) return;
    row.classList.add("marked");
    const below = row.getBoundingClientRect().top - this.scroller.getBoundingClientRect().top;
    this.scroller.scrollTo(0, this.scroller.scrollTop + below - this.scroller.clientHeight / 3);
  }

  /** @param {Place} place */
  show(place) {
    if (place.file) this.root.classList.add("raised");
    this.turnTo(place);
  }
}

/** @type {SourcePane} */
let sourcePane;

/**
 * @param {Place} place
 * @param {string} [label] by default the file and the line
 */
function link(place, label) {
  if (!place.file) return label;
  const text = label ?? `${baseName(place.file)}:${place.line}`;
  const made = button(text, `${place.file}:${place.line}`, () => sourcePane.show(place), "link");
  made.addEventListener("click", (event) => event.preventDefault()); // or a card would close
  return made;
}
