// A graph as the viewer takes it, and as it is shown with alike vertices folded into one box.

/**
 * @typedef {object} Vertex
 * @property {string} name
 * @property {string} detail
 * @property {Place} place
 * @property {string} family the same for vertices that fold together
 * @property {string} kind what they are then called
 * @property {number | null} hue null for what only stands at the graph's edge
 * @property {string[]} facts
 * @property {number} [busy] a share of the time
 * @property {string} [trouble] such as "bottleneck"
 */

/**
 * @typedef {object} Arc
 * @property {number} from
 * @property {number} to
 * @property {string} label
 * @property {Place} [place]
 * @property {boolean} [isScalar]
 * @property {boolean} [isTroubled]
 */

/** @typedef {{vertices: Vertex[], arcs: Arc[], arcNoun: string}} Graph */
/** @typedef {{members: Vertex[], title: string, detail: string}} Box */
/** @typedef {{from: number, to: number, arcs: Arc[], label: string}} Bundle */
/** @typedef {{boxes: Box[], bundles: Bundle[], boxOf: Map<Vertex, number>}} Folded */

const FOLD_ABOVE = 30; // vertices

/** @param {Graph} graph */
function foldableFamilies(graph) {
  const families = [...grouped(graph.vertices, (vertex) => vertex.family)];
  return new Set(families.filter(([, members]) => members.length > 1).map(([family]) => family));
}

/**
 * A large graph starts folded, unless nothing of its shape would be left.
 * @param {Graph} graph
 * @returns {Set<string>}
 */
function firstFolds(graph) {
  const { vertices } = graph;
  const keepsShape = new Set(vertices.map((vertex) => vertex.family)).size > 2;
  return vertices.length > FOLD_ABOVE && keepsShape ? foldableFamilies(graph) : new Set();
}

/**
 * @param {Vertex[]} members
 * @returns {Box}
 */
function makeBox(members) {
  const [first] = members;
  if (members.length === 1) return { members, title: first.name, detail: first.detail };
  const busiest = greatest(members, (member) => member.busy ?? 0);
  const summary = first.busy === undefined ? "" : `up to ${percent(busiest)} busy`;
  const detail = members.every((member) => member.detail === first.detail) ? first.detail : summary;
  return { members, title: `${first.kind} ×${members.length}`, detail };
}

/**
 * @param {Graph} graph
 * @param {Set<string>} folds
 * @returns {Folded}
 */
function foldGraph(graph, folds) {
  const groups = grouped(graph.vertices, (vertex) =>
    folds.has(vertex.family) ? vertex.family : vertex,
  );
  const boxes = [...groups.values()].map(makeBox);
  const boxOf = new Map(
    boxes.flatMap((box, index) => box.members.map((member) => [member, index])),
  );
  /** @param {number} vertex */
  const end = (vertex) => Number(boxOf.get(graph.vertices[vertex]));
  const outer = graph.arcs.filter(({ from, to }) => end(from) !== end(to) || from === to);
  const parallel = grouped(outer, (arc) => `${end(arc.from)} ${end(arc.to)}`);
  const bundles = [...parallel.values()].map((arcs) => ({
    from: end(arcs[0].from),
    to: end(arcs[0].to),
    arcs,
    label: arcs.length > 1 && arcs[0].label ? counted(arcs.length, graph.arcNoun) : arcs[0].label,
  }));
  return { boxes, bundles, boxOf };
}
