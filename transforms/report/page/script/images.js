// Image regions.

/**
 * For each operation, the first of its run: equal steps in a row, with nothing else reading between.
 * @param {Operation[]} nodes
 */
function findRuns(nodes) {
  const readers = grouped(
    nodes.flatMap((node) => [...node.inputs, ...node.measures]),
    (id) => id,
  );
  /** @param {Operation} node */
  const step = ({ operator, parameters, stage }) => [operator, parameters, stage].join();
  const firsts = nodes.map((node) => node.id);
  for (const node of nodes) {
    const [input, ...others] = node.inputs;
    if (!others.length && readers.get(input)?.length === 1 && step(nodes[input]) === step(node))
      firsts[node.id] = firsts[input];
  }
  return firsts;
}

/**
 * @param {Operation} node
 * @param {number} run
 * @returns {Vertex}
 */
function operationVertex(node, run) {
  const isImage = node.operator === "load" || node.operator === "store";
  return {
    name: isImage ? `${node.operator} ${node.image}` : node.operator,
    detail: node.parameters,
    place: node,
    family: `${run}`,
    kind: node.operator,
    hue: isImage ? null : hue(Math.max(node.stage - 1, 0)),
    facts: [
      node.image && `image ${node.image}`,
      node.parameters && `parameters ${node.parameters}`,
      node.stage ? `stage ${node.stage}` : "",
      node.in_loop ? "in a loop" : "",
    ].filter(Boolean),
  };
}

/** @param {Sketch} sketch */
function viewSketch({ nodes }) {
  const arcs = nodes.flatMap(({ id, inputs, measures }) => [
    ...inputs.map((from) => ({ from, to: id, label: "" })),
    ...measures.map((from) => ({ from, to: id, label: "", isScalar: true })),
  ]);
  const vertices = findRuns(nodes).map((run, id) => operationVertex(nodes[id], run));
  return viewGraph({ vertices, arcs, arcNoun: "image" });
}

/**
 * @param {ImageRegion} region
 * @returns {Subject}
 */
function imageSubject(region) {
  const { before, after } = region;
  const contents = () => {
    const views = [after, before].map(viewSketch);
    /** @param {number} shown */
    const show = (shown) => views.forEach((view, index) => (view.hidden = index !== shown));
    const moments = choice([
      [`As rewritten: ${after.operations}`, () => show(0)],
      [`As in the source: ${before.operations}`, () => show(1)],
    ]);
    const key = element("p", "quiet", "Each stage has a colour. A dashed edge carries a measure.");
    return [panel("operations", "Operations", moments, views, key)];
  };
  const stages = counted(after.stages, "stage");
  return {
    region,
    kind: "image region",
    size: `${counted(after.operations, "operation")}, from ${before.operations}, in ${stages}`,
    badges: () => [badge("good", "fused")],
    contents,
  };
}
