// The designs that an exploration tried, and their Pareto front.

/** @typedef {{title: string, of: (design: Design) => number, spell: (value: number) => string}} Measure */

/** @type {Record<"time" | "memory" | "energy", Measure>} */
const MEASURES = {
  time: { title: "Time", of: (design) => design.seconds, spell: (value) => duration(value) },
  memory: { title: "Memory", of: (design) => design.bytes, spell: (value) => amount(value) },
  energy: { title: "Energy", of: (design) => design.joules ?? 0, spell: (value) => energy(value) },
};

const PLOT = { width: 760, height: 320, left: 76, right: 744, top: 14, bottom: 274 };

/** @param {Settings} settings */
function settingsText(settings) {
  return Object.entries(settings)
    .map(([name, value]) => `${name}=${value}`)
    .join("  ");
}

/**
 * It spans the designs, with a little room at each end.
 * @param {Design[]} designs
 * @param {Measure} measure
 * @param {number} start
 * @param {number} end
 */
function makeAxis(designs, measure, start, end) {
  const most = greatest(designs, measure.of);
  const least = most - greatest(designs, (design) => most - measure.of(design));
  const room = (most - least || most || 1) * 0.06;
  const [low, high] = [Math.max(least - room, 0), most + room];
  const unit = measure === MEASURES.memory ? 1024 ** Math.floor(Math.log2(high) / 10) : 1;
  return {
    marks: ticks(low / unit, high / unit, 7).map((mark) => mark * unit),
    at: (/** @type {number} */ value) => start + ((value - low) / (high - low)) * (end - start),
  };
}

/**
 * The steps below which no design lies, in these two measures.
 * @param {Point[]} points
 */
function frontier(points) {
  const [first, ...rest] = [...points].sort((a, b) => a.x - b.x || b.y - a.y);
  let lowest = first.y;
  const steps = rest.map(({ x, y }) => `H${x}V${(lowest = Math.max(lowest, y))}`);
  return `M${first.x},${first.y}${steps.join("")}`;
}

/**
 * @param {Design[]} designs
 * @param {Measure} measure against time
 * @param {(design: Design) => void} describe
 */
function plotDesigns(designs, measure, describe) {
  const { width, height, left, right, top, bottom } = PLOT;
  const [across, up] = [
    makeAxis(designs, measure, left, right),
    makeAxis(designs, MEASURES.time, bottom, top),
  ];
  const points = designs.map((design) => ({
    design,
    x: across.at(measure.of(design)),
    y: up.at(design.seconds),
  }));
  /** @param {Design} design */
  const rank = (design) => (design.is_chosen ? 2 : design.on_front ? 1 : 0);
  const dots = points
    .sort((a, b) => rank(a.design) - rank(b.design))
    .map(({ design, x, y }) => {
      const attributes = {
        class: ["beaten", "best", "best picked"][rank(design)],
        cx: x,
        cy: y,
        r: [3.5, 5, 7][rank(design)],
      };
      const dot = shape("circle", attributes, shape("title", {}, settingsText(design.settings)));
      dot.addEventListener("pointerenter", () => describe(design));
      return dot;
    });
  return shape(
    "svg",
    { class: "plot", viewBox: `0 0 ${width} ${height}` },
    across.marks.flatMap((mark) => [
      shape("path", { class: "rule", d: `M${across.at(mark)},${top}V${bottom}` }),
      shape("text", { x: across.at(mark), y: bottom + 16 }, measure.spell(mark)),
    ]),
    up.marks.flatMap((mark) => [
      shape("path", { class: "rule", d: `M${left},${up.at(mark)}H${right}` }),
      shape("text", { class: "side", x: left - 8, y: up.at(mark) + 4 }, duration(mark)),
    ]),
    shape(
      "text",
      { x: (left + right) / 2, y: height - 8 },
      `${measure.title}, against time; lower and further left is better`,
    ),
    shape("path", { class: "frontier", d: frontier(points) }),
    dots,
  );
}

/**
 * The fastest comes first.
 * @param {string} title
 * @param {Design[]} designs
 * @param {Measure[]} measures
 */
function designTable(title, designs, measures) {
  const sorted = [...designs].sort((first, second) => first.seconds - second.seconds);
  return table(sorted, [
    {
      title,
      cell: (design) => [
        element("code", "", settingsText(design.settings)),
        " ",
        design.is_chosen && badge("good", "chosen"),
        !design.is_proved && badge("warn", "not proved"),
      ],
      classes: "wide",
    },
    ...measures.map(({ title, of, spell }) => ({
      title,
      cell: (/** @type {Design} */ design) => spell(of(design)),
      classes: "figure",
    })),
  ]);
}

/** @param {Design[]} designs */
function drawFront(designs) {
  const { time, memory, energy } = MEASURES;
  const others = designs.some((design) => design.joules !== undefined)
    ? [memory, energy]
    : [memory];
  const holder = element("div", "");
  const caption = element(
    "div",
    "inspector",
    "Point at a design to see its settings. Grey ones are beaten by others.",
  );
  /** @param {Design} design */
  const describe = (design) => {
    const figures = [time, ...others].map((measure) => measure.spell(measure.of(design)));
    caption.replaceChildren(
      element("code", "", settingsText(design.settings)),
      `: ${figures.join(", ")}`,
    );
  };
  const axes = choice(
    others.map((measure) => [
      measure.title,
      () => holder.replaceChildren(plotDesigns(designs, measure, describe)),
    ]),
  );
  const beaten = designs.filter((design) => !design.on_front);
  return [
    element("div", "graph", others.length > 1 && element("div", "toolbar", axes), holder, caption),
    designTable(
      "On the front",
      designs.filter((design) => design.on_front),
      [time, ...others],
    ),
    beaten.length > 0 &&
      disclosure("more", [`Beaten: ${beaten.length}`], false, () => [
        designTable("Settings", beaten, [time, ...others]),
      ]),
  ];
}

/** @param {Exploration["rejected"]} rejected */
function drawRejections(rejected) {
  return panel(
    "rejected",
    `Rejected: ${rejected.length}`,
    table(rejected, [
      { title: "Settings", cell: (each) => element("code", "", settingsText(each.settings)) },
      { title: "Why", cell: (each) => each.reason },
    ]),
  );
}

/** @param {Exploration} exploration */
function drawExploration({ platform, space, tried, caveats, notes, command, points, rejected }) {
  const extent = `${exactly(tried)} of ${counted(space, "design")} were tried, on ${platform}.`;
  return element("div", "box contents front", [
    element("p", "", extent),
    caveats.length > 0 && callout("warn", "These are estimates:", `${caveats.join("; ")}.`),
    ...(points.length ? drawFront(points) : [callout("bad", "Each was rejected.")]),
    command &&
      panel(
        "recipe",
        "To build the chosen design",
        element("code", "", commandLine(command)),
        notes.map((note) => element("p", "quiet", note)),
        command.includes("MAPPING.json") &&
          element(
            "p",
            "quiet",
            "weft explore, with these options and -o MAPPING.json, writes the mapping.",
          ),
      ),
    rejected.length > 0 && drawRejections(rejected),
  ]);
}
