// A graph to explore: search it, fold it, and choose a box to see its source and its neighbours.

const TALLEST_FRAME = 640;
const LEAST_FIRST_SCALE = 0.5;
const NEIGHBOURS_NAMED = 12;

class GraphViewer {
  /** @param {Graph} graph */
  constructor(graph) {
    this.graph = graph;
    this.folds = firstFolds(graph);
    this.folded = foldGraph(graph, this.folds);
    /** @type {Drawing | undefined} */
    this.drawing = undefined;
    this.camera = new Camera();
    this.search = element("input", "");
    this.tally = element("span", "tally");
    /** @type {Vertex | undefined} */
    this.lastMatch = undefined;
    this.foldButton = button("Fold alike", "Draw alike nodes as one", () => this.toggleFolds());
    this.inspector = element("div", "inspector");
    this.root = element("div", "graph", this.makeToolbar(), this.camera.root, this.inspector);
    this.camera.canvas.addEventListener("click", (event) => {
      if (event.target === this.camera.canvas && !this.camera.wasDragged) this.choose(null);
    });
    this.root.addEventListener("keydown", ({ key }) => key === "Escape" && this.expand(false));
    new ResizeObserver(() => this.onResize()).observe(this.root);
  }

  makeToolbar() {
    setAttributes(this.search, {
      type: "search",
      placeholder: "Find a node",
      "aria-label": "Find a node",
    });
    this.search.addEventListener("input", () => this.markMatches());
    this.search.addEventListener("keydown", ({ key }) => key === "Enter" && this.nextMatch());
    return element("div", "toolbar", this.search, this.tally, [
      foldableFamilies(this.graph).size > 0 && this.foldButton,
      ...zoomButtons((factor) => this.camera.zoom(factor)),
      button("Fit", "Show the whole graph", () => this.camera.fit()),
      button("Expand", "Fill the window (Esc leaves)", () => this.expand(!this.isExpanded)),
    ]);
  }

  /** @returns {boolean} */
  get isExpanded() {
    return this.root.classList.contains("expanded");
  }

  /** It is first drawn when it has a width. */
  onResize() {
    if (!this.root.clientWidth) return;
    if (this.drawing) this.camera.look(this.camera.centre, this.camera.scale);
    else requestAnimationFrame(() => this.drawing ?? this.redraw());
  }

  /** @param {boolean} isExpanded */
  expand(isExpanded) {
    if (isExpanded === this.isExpanded) return;
    this.root.classList.toggle("expanded", isExpanded);
    this.redraw();
  }

  redraw() {
    const { width, height } = this.camera.frame;
    const room = { width, height: this.isExpanded ? height : TALLEST_FRAME };
    this.folded = foldGraph(this.graph, this.folds);
    const drawing = (this.drawing = drawGraph(this.folded, room));
    const fitting = fittingScale(drawing.layout, room);
    const scale = fitting < LEAST_FIRST_SCALE ? LEGIBLE_SCALE : fitting;
    styled(this.camera.root, {
      height: `${Math.min(drawing.layout.height * scale, TALLEST_FRAME)}px`,
    });
    this.listen(drawing);
    this.camera.load(drawing);
    this.camera.open(drawing.layout.start, scale > fitting ? scale : 0);
    setAttributes(this.foldButton, { "aria-pressed": `${this.folds.size > 0}` });
    this.choose(null);
    this.markMatches();
  }

  /** @param {Drawing} drawing */
  listen(drawing) {
    drawing.boxes.forEach((group, index) => {
      const [first] = this.folded.boxes[index].members;
      group.addEventListener("click", () => this.choose(index));
      group.addEventListener("keydown", ({ key }) => key === "Enter" && this.choose(index));
      group.addEventListener("dblclick", () => this.folds.has(first.family) && this.reveal(first));
    });
    drawing.bundles.forEach((group, index) => {
      const { place } = this.folded.bundles[index].arcs[0];
      if (place) group.addEventListener("click", () => sourcePane.show(place));
    });
  }

  toggleFolds() {
    this.folds = this.folds.size ? new Set() : foldableFamilies(this.graph);
    this.redraw();
  }

  /**
   * Unfolds a vertex if need be, and goes there.
   * @param {Vertex} vertex
   */
  reveal(vertex) {
    if (this.folds.delete(vertex.family)) this.redraw();
    this.visit(Number(this.folded.boxOf.get(vertex)));
  }

  /** @param {number} box */
  visit(box) {
    if (this.drawing)
      this.camera.look(this.drawing.layout.centres[box], Math.max(this.camera.scale, 0.9));
    this.choose(box);
  }

  get matches() {
    const wanted = this.search.value.trim().toLowerCase();
    return this.graph.vertices.filter(
      ({ name, detail }) => wanted && `${name} ${detail}`.toLowerCase().includes(wanted),
    );
  }

  markMatches() {
    const { matches } = this;
    const found = new Set(matches.map((vertex) => this.folded.boxOf.get(vertex)));
    this.drawing?.boxes.forEach((group, index) =>
      group.classList.toggle("found", found.has(index)),
    );
    this.tally.textContent = this.search.value.trim()
      ? `${matches.length} found${matches.length ? "; Enter goes to the next" : ""}`
      : `${counted(this.graph.vertices.length, "node")}${this.folds.size ? `, folded to ${this.folded.boxes.length}` : ""}`;
  }

  nextMatch() {
    const { matches } = this;
    const next =
      matches[(matches.findIndex((vertex) => vertex === this.lastMatch) + 1) % matches.length];
    this.lastMatch = next;
    if (next) this.reveal(next);
  }

  /** @param {number | null} chosen */
  choose(chosen) {
    const touching = this.folded.bundles.map(({ from, to }) => from === chosen || to === chosen);
    const near = new Set(
      this.folded.bundles.flatMap(({ from, to }, index) => (touching[index] ? [from, to] : [])),
    );
    this.drawing?.bundles.forEach((group, index) =>
      group.classList.toggle("near", touching[index]),
    );
    this.drawing?.boxes[0].before(...this.camera.scene.querySelectorAll(".edge.near")); // on top
    this.drawing?.boxes.forEach((group, index) => {
      group.classList.toggle("chosen", index === chosen);
      group.classList.toggle("near", near.has(index) || index === chosen);
    });
    this.camera.canvas.classList.toggle("focused", chosen !== null);
    this.inspector.replaceChildren();
    fill(
      this.inspector,
      chosen === null ? ["Click a node to see its source line."] : this.describe(chosen),
    );
    if (chosen !== null) sourcePane.show(this.folded.boxes[chosen].members[0].place);
  }

  /** @param {number} chosen */
  describe(chosen) {
    const { members, title } = this.folded.boxes[chosen];
    const [first] = members;
    const facts =
      members.length > 1
        ? button("Unfold", "Draw each of these (or double-click)", () => this.reveal(first))
        : first.facts.map((fact) => element("span", "", fact));
    return [
      element("div", "facts", element("strong", "", title), link(first.place), facts),
      this.neighbours(chosen, "to", "from"),
      this.neighbours(chosen, "from", "to"),
    ];
  }

  /**
   * @param {number} chosen
   * @param {"from" | "to"} own the end at which the chosen box is
   * @param {"from" | "to"} other
   */
  neighbours(chosen, own, other) {
    const bundles = this.folded.bundles.filter((bundle) => bundle[own] === chosen);
    const names = bundles.slice(0, NEIGHBOURS_NAMED).map((bundle) => {
      const { title } = this.folded.boxes[bundle[other]];
      const jump = button(title, "Go to this node", () => this.visit(bundle[other]), "link");
      return element("span", "", jump, bundle.label && ` (${bundle.label})`);
    });
    const rest = bundles.length - names.length;
    return (
      names.length > 0 && element("div", "facts", other, names, rest > 0 && `and ${rest} more`)
    );
  }
}

/** @param {Graph} graph */
function viewGraph(graph) {
  return graph.vertices.length
    ? new GraphViewer(graph).root
    : element("p", "quiet", "The graph is empty.");
}
