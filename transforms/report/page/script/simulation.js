// What a simulation predicts, and the table of FIFOs.

/** @param {Simulation} simulation */
function predictionTiles({ is_estimate, seconds, interval, runs, deadline, energy: joules }) {
  return element("div", "tiles", [
    tile(
      is_estimate ? "Estimated time" : "Predicted time",
      duration(seconds),
      `${interval.map(duration).join(" to ")}, from ${counted(runs, "run")}`,
    ),
    deadline &&
      tile(
        `Within ${duration(deadline.seconds)}`,
        percent(deadline.probability),
        `${deadline.interval.map(percent).join(" to ")} of runs`,
      ),
    joules &&
      tile(
        "Estimated energy",
        energy(joules.used_joules),
        `${energy(joules.chip_joules)} for the whole chip`,
      ),
  ]);
}

/**
 * @param {Simulation} simulation
 * @param {Vertex[]} vertices
 */
function drawSimulation(simulation, vertices) {
  const { timeline, bottleneck, basis, platform } = simulation;
  const lanes = timeline.lanes.map(({ name, spans }) => ({
    name,
    spans: spans.map(({ process, start, end }) => {
      const { name, hue, place } = vertices[process];
      return { name, start, end, hue: hue ?? 0, place };
    }),
  }));
  const why =
    basis === "source"
      ? "The costs come from the source. Run with --instrument, then give --use-profile."
      : `The costs come from a profile, but nothing was measured on ${platform}.`;
  return [
    panel("simulation", `Simulation on ${platform}`, [
      simulation.is_estimate && callout("warn", "This is an estimate.", why),
      predictionTiles(simulation),
      callout("plain", "Bottleneck:", bottleneck.text),
    ]),
    panel(
      "timeline",
      `Timeline: ${duration(timeline.seconds)} of one run`,
      drawLanes(lanes, timeline.seconds, duration),
    ),
    drawLoads(simulation.cores),
  ];
}

/**
 * The top of the chart is the capacity, or the peak of a FIFO that grows.
 * @param {Fifo} fifo
 */
function fillChart({ fill, capacity, peak_fill }) {
  const top = Math.max(capacity, peak_fill, 1);
  const steps = fill.map((bytes) => `V${(1 - bytes / top).toFixed(3)}h1`).join("");
  const attributes = {
    class: "fill",
    viewBox: `0 0 ${fill.length} 1`,
    preserveAspectRatio: "none",
  };
  return shape("svg", attributes, shape("path", { d: `M0,1${steps}V1z` }));
}

/**
 * Those that are too small come first, and then the fullest.
 * @param {Network} network
 */
function drawFifos({ channels = [], check, simulation }) {
  const rows = channels.map((channel, index) => {
    const { smallest } = check.channels[index];
    const fifo = simulation?.fifos[index];
    const isTooSmall = Boolean(channel.capacity && smallest && channel.capacity < smallest);
    const fullness = fifo ? fifo.mean_fill / Math.max(fifo.capacity, fifo.peak_fill, 1) : 0;
    return { channel, smallest, fifo, isTooSmall, urgency: isTooSmall ? 2 : fullness };
  });
  rows.sort((first, second) => second.urgency - first.urgency);
  /** @type {(title: string, key: "mean_fill" | "peak_fill" | "bytes") => Column<typeof rows[0]> | undefined} */
  const simulated = (title, key) =>
    simulation && { title, cell: ({ fifo }) => fifo && amount(fifo[key]), classes: "figure" };
  return panel(
    "fifos",
    simulation ? "FIFOs, fullest first" : "FIFOs",
    table(rows, [
      { title: "FIFO", cell: ({ channel }) => link(channel, channel.name), classes: "name" },
      {
        title: "Capacity",
        cell: ({ channel, isTooSmall }) => [
          isTooSmall && badge("bad", "too small"),
          " ",
          capacityText(channel.capacity),
        ],
        classes: "figure",
      },
      rows.some((row) => row.smallest !== null) && {
        title: check.exact ? "Needs" : "Proved with",
        cell: ({ smallest }) => `${exactly(smallest ?? 0)} B`,
        classes: "figure",
      },
      simulation && {
        title: "Fill over time",
        cell: ({ fifo }) => fifo && fillChart(fifo),
        classes: "wide",
      },
      simulated("Mean", "mean_fill"),
      simulated("Peak", "peak_fill"),
      simulated("Traffic", "bytes"),
    ]),
  );
}
