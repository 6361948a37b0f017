// The table of a network's FIFOs.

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
      simulation && {
        title: "Writer waits",
        cell: ({ fifo }) => fifo && percent(fifo.writer_waits),
        classes: "figure",
      },
      simulated("Traffic", "bytes"),
    ]),
  );
}
