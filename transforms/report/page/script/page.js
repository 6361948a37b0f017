// The page as a whole.

/**
 * A region or a network, which has a row in the summary and a card of its own.
 * @typedef {object} Subject
 * @property {Place & {name: string}} region
 * @property {string} kind
 * @property {string} size
 * @property {() => Child[]} badges
 * @property {() => Child[]} contents
 */

/** @typedef {{id: string, title: string, count?: number, contents: Child[]}} Chapter */

const CARDS_OPEN = 6;

/**
 * @param {Subject} subject
 * @param {Child} description
 * @param {boolean} isOpen
 */
function drawCard({ region, kind, badges, contents }, description, isOpen) {
  const heading = [
    element("code", "name", region.name),
    element("span", "quiet", kind),
    link(region),
    ...badges(),
  ];
  return disclosure("card subject", heading, isOpen, () => [description, ...contents()]);
}

/**
 * @param {Subject[]} subjects
 * @param {HTMLDetailsElement[]} cards
 */
function subjectTable(subjects, cards) {
  /** @param {Subject} subject */
  const visit = (subject) => {
    const card = cards[subjects.indexOf(subject)];
    card.open = true;
    card.scrollIntoView();
    sourcePane.turnTo(subject.region);
  };
  return element(
    "div",
    "box",
    table(subjects, [
      {
        title: "Name",
        cell: (each) => button(each.region.name, "Go to it", () => visit(each), "link"),
        classes: "name",
      },
      { title: "Kind", cell: (each) => each.kind, classes: "unbroken" },
      { title: "Size", cell: (each) => each.size },
      { title: "Result", cell: (each) => element("div", "chips", each.badges()) },
    ]),
  );
}

/** @param {Network[]} networks */
function networkTile(networks) {
  /** @param {Check["verdict"]} verdict */
  const count = (verdict) => networks.filter((network) => network.check.verdict === verdict).length;
  const misfits = networks.filter((network) => network.placement?.fits === false).length;
  const all = counted(networks.length, "network");
  if (count("deadlock")) return tile("Deadlocks", `${count("deadlock")}`, `in ${all}`, "bad");
  if (misfits) return tile("Do not fit", `${misfits}`, `of ${all}`, "bad");
  return tile(
    "Free of deadlock",
    `${count("proved")}`,
    `proved, of ${all}`,
    count("unknown") ? "warn" : "good",
  );
}

/**
 * @param {Findings} findings
 * @param {number} leftAlone
 */
function summaryTiles({ inputs, changes, networks }, leftAlone) {
  const operations = total(inputs, (input) => input.operations);
  const rewritten = total(inputs, (input) => input.rewritten);
  const edits = changes?.filter((change) => !change.generated);
  const generated = (changes?.length ?? 0) - (edits?.length ?? 0);
  return element("div", "tiles", [
    operations > 0 &&
      tile(
        "Image operations",
        `${rewritten} of ${operations}`,
        "are rewritten",
        rewritten === operations ? "good" : "plain",
      ),
    networks.length > 0 && networkTile(networks),
    edits &&
      tile(
        "Lines to insert",
        exactly(countLines(edits, "+")),
        `in ${counted(edits.length, "file")}; ${generated} generated`,
      ),
    tile(
      "Left alone",
      exactly(leftAlone),
      leftAlone === 1 ? "place" : "places",
      leftAlone ? "warn" : "plain",
    ),
  ]);
}

/**
 * @param {Findings} findings
 * @returns {Chapter[]}
 */
function makeChapters(findings) {
  const subjects = [
    ...findings.images.map(imageSubject),
    ...findings.tasks.map(taskSubject),
    ...findings.networks.map(networkSubject),
  ];
  const left = findings.messages.filter((message) => message.fate === "left");
  const others = findings.messages.filter((message) => message.fate !== "left");
  const cards = subjects.map((subject, index) =>
    drawCard(subject, claimDescription(others, subject.region), index < CARDS_OPEN),
  );
  const warnings = others.filter((message) => message.severity === "warning");
  const remarks = others.filter((message) => message.severity !== "warning");
  if (findings.tasks.some((graph) => graph.is_bare))
    return [{ id: "graphs", title: "Task graph", contents: cards }];
  const overview = subjects.length
    ? subjectTable(subjects, cards)
    : callout("plain", "Weft found nothing to rewrite.");
  const { exploration } = findings;
  return [
    { id: "summary", title: "Summary", contents: [summaryTiles(findings, left.length), overview] },
    { id: "diff", title: "Diff", contents: drawChanges(findings.changes) },
    {
      id: "warnings",
      title: "Warnings",
      count: warnings.length,
      contents: [messageList(warnings)],
    },
    { id: "left", title: "Left alone", count: left.length, contents: [messageList(left)] },
    { id: "graphs", title: "Graphs", count: cards.length, contents: cards },
    {
      id: "front",
      title: "Pareto front",
      count: exploration ? undefined : 0,
      contents: [exploration && drawExploration(exploration)],
    },
    { id: "remarks", title: "Remarks", count: remarks.length, contents: [messageList(remarks)] },
  ].filter((chapter) => chapter.count !== 0);
}

/** @param {Chapter[]} chapters */
function drawBar(chapters) {
  const links = chapters.map(({ id, title, count }) =>
    setAttributes(
      element("a", "", title, count !== undefined && element("span", "count", `${count}`)),
      { href: `#${id}` },
    ),
  );
  const theme = button("Theme", "Switch between light and dark", () =>
    document.documentElement.classList.toggle("inverted"),
  );
  return element(
    "nav",
    "",
    element("strong", "brand", "weft"),
    element("div", "links", links),
    theme,
  );
}

/** @param {Findings} findings */
function titleOf({ inputs }) {
  const names = inputs.slice(0, 3).map((input) => baseName(input.path));
  return (
    names.join(", ") +
    (inputs.length > names.length ? ` and ${inputs.length - names.length} more` : "")
  );
}

function showFindings() {
  /** @type {Findings} */
  const findings = JSON.parse(document.getElementById("findings")?.textContent ?? "");
  sourcePane = new SourcePane(findings);
  const chapters = makeChapters(findings);
  const main = element(
    "main",
    "",
    element("h1", "", titleOf(findings)),
    element("p", "command", element("code", "", commandLine(["weft", ...findings.arguments]))),
    chapters.map(({ id, title, contents }) =>
      setAttributes(element("section", "", element("h2", "", title), contents), { id }),
    ),
    element("footer", "quiet", `Weft ${findings.weft}`),
  );
  document.title = `${titleOf(findings)} – Weft report`;
  document.body.append(drawBar(chapters), main, sourcePane.root);
  const first = findings.images[0] ?? findings.tasks[0] ?? findings.networks[0];
  if (first) sourcePane.turnTo(first);
}
