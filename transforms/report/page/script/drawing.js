// A folded graph in SVG.

/** @typedef {{layout: Layout, sizes: Size[], boxes: SVGGElement[], bundles: SVGGElement[]}} Drawing */

const LETTER_WIDTHS = { title: 7.3, detail: 6.1 }; // of the fixed-width fonts in graphs.css
const LONGEST_LABEL = 26;
const LABELS_UP_TO = 24; // bundles

/** @param {string} text */
function clipped(text) {
  const letters = [...text];
  return letters.length > LONGEST_LABEL ? `${letters.slice(0, LONGEST_LABEL - 1).join("")}…` : text;
}

/**
 * @param {string} text
 * @param {"title" | "detail"} style
 */
function textWidth(text, style) {
  return total([...clipped(text)], (letter) => (letter < "\u2e80" ? 1 : 2)) * LETTER_WIDTHS[style];
}

/** @param {Box} box */
function sizeOfBox({ title, detail }) {
  const width = Math.max(textWidth(title, "title"), textWidth(detail, "detail"), 24) + 20;
  return { width, height: detail ? 40 : 28 };
}

/**
 * @param {Box} box
 * @param {Size} size
 * @param {Point} centre
 */
function drawBox({ members, title, detail }, { width, height }, centre) {
  const { hue } = members[0];
  const outline = {
    x: -width / 2,
    y: -height / 2,
    width,
    height,
    rx: hue === null ? height / 2 : 6,
  };
  const busy = greatest(members, (member) => member.busy ?? 0) * (width - 12);
  const trouble = members.find((member) => member.trouble)?.trouble;
  const group = shape(
    "g",
    { class: "node", transform: `translate(${centre.x},${centre.y})`, tabindex: 0, role: "button" },
    shape("title", {}, [title, detail].join("\n").trim()),
    members.length > 1 && shape("rect", { ...outline, transform: "translate(-4,-4)" }),
    shape("rect", outline),
    busy > 0 && shape("path", { class: "busy", d: `M${6 - width / 2},${height / 2 - 3}h${busy}` }),
    shape("text", { class: "title", y: detail ? -3 : 4 }, clipped(title)),
    detail && shape("text", { class: "detail", y: 11 }, clipped(detail)),
    trouble && shape("text", { class: "trouble", y: height / 2 + 12 }, trouble),
  );
  group.classList.toggle("terminal", hue === null);
  group.classList.toggle("troubled", Boolean(trouble));
  return styled(group, { "--hue": hue ?? 0 });
}

/**
 * @param {string} label
 * @param {Point} centre
 */
function drawLabel(label, { x, y }) {
  const width = textWidth(label, "detail") + 4;
  return [
    shape("rect", { x: x - width / 2, y: y - 6, width, height: 12 }),
    shape("text", { x, y: y + 3 }, clipped(label)),
  ];
}

/**
 * @param {Bundle} bundle
 * @param {Layout["paths"][number]} path
 */
function drawBundle({ arcs, label }, path) {
  const group = shape(
    "g",
    { class: "edge" },
    label && shape("title", {}, label),
    arcs[0].place && shape("path", { class: "reach", d: path.line }),
    shape("path", { class: "line", d: path.line }),
    shape("path", { class: "head", d: path.head }),
    path.label && drawLabel(label, path.label),
  );
  group.classList.toggle("many", arcs.length > 1);
  group.classList.toggle(
    "scalar",
    arcs.every((arc) => arc.isScalar),
  );
  group.classList.toggle(
    "troubled",
    arcs.some((arc) => arc.isTroubled),
  );
  return group;
}

/**
 * @param {Bundle} bundle
 * @returns {Connection}
 */
function withLabel({ from, to, label }) {
  return { from, to, label: label ? { width: textWidth(label, "detail"), height: 12 } : undefined };
}

/**
 * Edges have labels only if there is room. They are also named when a box is chosen.
 * @param {Folded} folded
 * @param {Size} frame
 * @returns {Drawing}
 */
function drawGraph({ boxes, bundles }, frame) {
  const sizes = boxes.map(sizeOfBox);
  const labelled = bundles.length <= LABELS_UP_TO && layOut(sizes, bundles.map(withLabel), frame);
  const layout =
    labelled && fittingScale(labelled, frame) >= LEGIBLE_SCALE
      ? labelled
      : layOut(
          sizes,
          bundles.map(({ from, to }) => ({ from, to })),
          frame,
        );
  return {
    layout,
    sizes,
    boxes: boxes.map((box, index) => drawBox(box, sizes[index], layout.centres[index])),
    bundles: bundles.map((bundle, index) => drawBundle(bundle, layout.paths[index])),
  };
}
