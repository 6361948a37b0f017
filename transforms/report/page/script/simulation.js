// What a simulation predicts.

/**
 * A chance that is nearly certain must not read as certain.
 * @param {number} probability
 */
function chance(probability) {
  return `${Math.floor(1000 * probability) / 10}%`;
}

/** @param {Simulation} simulation */
function predictionTiles({ is_estimate, seconds, interval, runs, deadline, energy: joules }) {
  return element("div", "tiles", [
    tile(
      is_estimate ? "Estimated time" : "Predicted time",
      duration(seconds),
      `95% confidence: ${interval.map(duration).join(" to ")}, from ${counted(runs, "run")}`,
    ),
    deadline &&
      tile(
        `Within ${duration(deadline.seconds)}`,
        chance(deadline.probability),
        `95% confidence: ${deadline.interval.map(chance).join(" to ")}`,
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
 * Bursts that are too close to be told apart become one bar, as high as their share of the time.
 * @param {Burst[]} bursts
 * @param {number} length of the timeline
 * @param {Vertex[]} vertices
 */
function joinBursts(bursts, length, vertices) {
  const finest = length / 400;
  const SHARE_TOLERANCE = 0.15;
  /** @type {Span[]} */
  const spans = [];
  bursts.forEach((burst, index) => {
    const { start } = burst;
    const { name, hue, place } = vertices[burst.process];
    const next = bursts[index + 1]?.start ?? Infinity;
    const end =
      next - burst.end < finest ? next : Math.min(Math.max(burst.end, start + finest), length);
    const share = (burst.end - start) / (end - start) || 0;
    const last = spans.at(-1);
    const continues = last?.place === place && last.end === start;
    if (
      continues &&
      (Math.abs(last.share - share) < SHARE_TOLERANCE || end - last.start < 3 * finest)
    ) {
      last.share += ((share - last.share) * (end - start)) / (end - last.start) || 0;
      last.end = end;
    } else {
      spans.push({ name, start, end, share, hue: hue ?? 0, place });
    }
  });
  return spans;
}

/**
 * @param {Simulation} simulation
 * @param {Vertex[]} vertices
 */
function drawSimulation(simulation, vertices) {
  const { timeline, bottleneck, caveats, notes, platform } = simulation;
  const cores = simulation.cores.filter((core) => core.load > 0);
  const idle = simulation.cores.length - cores.length;
  const lanes = timeline.lanes
    .filter((lane) => lane.spans.length)
    .map(({ name, spans }) => ({ name, spans: joinBursts(spans, timeline.seconds, vertices) }));
  return [
    panel("simulation", `Simulation on ${platform}`, [
      simulation.is_estimate && callout("warn", "This is an estimate:", `${caveats.join("; ")}.`),
      predictionTiles(simulation),
      callout("plain", "Bottleneck:", `${bottleneck.text}.`),
      notes.length > 0 && element("p", "quiet", `Assumed: ${notes.join("; ")}.`),
    ]),
    panel(
      "timeline",
      "Timeline of one run",
      drawLanes(lanes, timeline.seconds, duration),
      element("p", "quiet", "A lower bar is a core that works for only a part of that time."),
    ),
    drawLoads(cores, idle),
  ];
}
