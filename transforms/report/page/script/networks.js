// Process networks, pipelines and agents: the graph and the verdict.

/** @type {Record<Check["verdict"], [Tone, string]>} */
const VERDICTS = {
  proved: ["good", "free of deadlock"],
  deadlock: ["bad", "deadlocks"],
  unknown: ["warn", "not proved"],
};

/** @param {number | null} capacity */
function capacityText(capacity) {
  return capacity === null ? "given at run time" : capacity ? amount(capacity) : "grows";
}

/**
 * @param {Network} network
 * @param {string} name of a process
 */
function troubleOf({ check, simulation }, name) {
  if (check.cycle.some((wait) => wait.process === name))
    return check.verdict === "deadlock" ? "waits for ever" : "may wait";
  return simulation?.bottleneck.kind === "process" && simulation.bottleneck.name === name
    ? "bottleneck"
    : undefined;
}

/**
 * Processes of one kind are alike if they have the same neighbours. If that would leave too many
 * boxes, as in a chain or a mesh, all of one kind are.
 * @param {Network} network
 */
function processFamilies({ processes = [], channels = [] }) {
  const [inputs, outputs] = [
    grouped(channels, ({ to }) => to),
    grouped(channels, ({ from }) => from),
  ];
  const twins = processes.map(({ kind }, index) =>
    JSON.stringify([
      kind,
      inputs.get(index)?.map(({ from }) => from),
      outputs.get(index)?.map(({ to }) => to),
    ]),
  );
  return new Set(twins).size <= FOLD_ABOVE ? twins : processes.map(({ kind }) => kind);
}

/**
 * @param {Network} network
 * @returns {Vertex[]}
 */
function processVertices(network) {
  const { processes = [], placement, simulation } = network;
  const kinds = [...new Set(processes.map((process) => process.kind))];
  const families = processFamilies(network);
  return processes.map((process, index) => {
    const seat = placement?.processes[index];
    const busy = simulation?.processes[index].busy;
    const activity = busy === undefined ? "" : `${percent(busy)} busy`;
    return {
      name: process.name,
      detail: activity,
      place: process,
      family: families[index],
      kind: process.kind,
      hue: hue(kinds.indexOf(process.kind)),
      facts: [seat ? `on ${seat.domain}, core ${seat.core}` : "", activity].filter(Boolean),
      busy,
      trouble: troubleOf(network, process.name),
    };
  });
}

/**
 * The ends that no process holds meet in one vertex.
 * @param {Network} network
 * @returns {Graph}
 */
function graphOfNetwork(network) {
  const { channels = [], check, simulation } = network;
  const vertices = processVertices(network);
  const outside = vertices.length;
  if (channels.some(({ from, to }) => from === null || to === null))
    vertices.push({
      name: "no process",
      detail: "",
      place: network,
      family: "",
      kind: "",
      hue: null,
      facts: ["the block's own ends, and unused ones"],
    });
  const arcs = channels.map((channel) => ({
    from: channel.from ?? outside,
    to: channel.to ?? outside,
    label: channel.name,
    place: channel,
    isTroubled:
      check.cycle.some((wait) => wait.channel === channel.name) ||
      (simulation?.bottleneck.kind === "fifo" && simulation.bottleneck.name === channel.name),
  }));
  return { vertices, arcs, arcNoun: "FIFO" };
}

/**
 * @param {Transfer[]} transfers
 * @param {Record<Transfer["action"], string>} verbs
 */
function transferTable(transfers, verbs) {
  return table(transfers, [
    { title: "Process", cell: (each) => each.process, classes: "name" },
    { title: "", cell: (each) => verbs[each.action] },
    { title: "FIFO", cell: (each) => each.channel, classes: "name" },
    {
      title: "Bytes",
      cell: (each) => each.action !== "end" && exactly(each.bytes),
      classes: "figure",
    },
    { title: "Where", cell: (each) => link(each) },
  ]);
}

/** @param {Reason} reason */
function explanation(reason) {
  return [link(reason), " ", reason.text.replace(`${reason.file}:${reason.line}: `, ""), ". "];
}

/** @param {Check} check */
function drawVerdict({ verdict, reason, cycle, trace, channels }) {
  const lead = {
    proved: "Proved free of deadlock.",
    deadlock: "It deadlocks.",
    unknown: "Not proved.",
  }[verdict];
  const isCurable = channels.some((channel) => channel.smallest !== null);
  const cure = isCurable
    ? "The table of FIFOs has capacities that cure it."
    : "Weft finds no capacities that cure it.";
  const end = "meets the end of";
  const steps = () => [transferTable(trace, { read: "reads from", write: "writes to", end })];
  return element("div", "verdict", [
    callout(
      VERDICTS[verdict][0],
      lead,
      reason && explanation(reason),
      verdict === "deadlock" && cure,
    ),
    cycle.length > 0 &&
      panel(
        "cycle",
        verdict === "deadlock"
          ? "These wait in a circle"
          : "For some data, these may wait in a circle",
        transferTable(cycle, {
          read: "waits to read from the empty",
          write: "waits to write to the full",
          end,
        }),
        trace.length > 0 && disclosure("more", ["The last transfers before that"], false, steps),
      ),
  ]);
}

/** @param {Network} network */
function drawNetwork(network) {
  const { placement, simulation, why_no_prediction, why_unknown } = network;
  if (why_unknown)
    return [
      drawVerdict(network.check),
      callout(
        "plain",
        "There is no graph, placement or simulation,",
        "since only a run knows its shape.",
      ),
    ];
  const graph = graphOfNetwork(network);
  return [
    drawVerdict(network.check),
    ...(placement?.misfits ?? []).map((misfit) =>
      callout("bad", `It does not fit ${placement?.platform}:`, misfit),
    ),
    panel("processes", "Processes", viewGraph(graph)),
    why_no_prediction && callout("plain", "No time is predicted:", explanation(why_no_prediction)),
    ...(simulation ? drawSimulation(simulation, graph.vertices) : []),
    graph.arcs.length > 0 && drawFifos(network),
    placement && drawPlacement(placement, graph.vertices),
  ];
}

/**
 * @param {Network} network
 * @returns {Subject}
 */
function networkSubject(network) {
  const { processes, channels = [], placement, simulation } = network;
  return {
    region: network,
    kind: network.origin,
    size: processes
      ? `${counted(processes.length, "process")}, ${counted(channels.length, "FIFO")}`
      : "only a run knows its shape",
    badges: () => [
      badge(...VERDICTS[network.check.verdict]),
      placement?.fits === false && badge("bad", "does not fit"),
      simulation &&
        badge(
          "plain",
          `${simulation.is_estimate ? "estimate " : ""}${duration(simulation.seconds)}`,
        ),
    ],
    contents: () => drawNetwork(network),
  };
}
