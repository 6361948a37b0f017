// What each processor does over time: a schedule, or a simulated timeline.

/**
 * @typedef {object} Span
 * @property {string} name
 * @property {number} start
 * @property {number} end
 * @property {number} share of that time in which the processor works: the height of its bar
 * @property {number} hue
 * @property {Place} place
 */

/** @typedef {{name: string, spans: Span[]}} Lane */

/**
 * @param {Span} span
 * @param {number} length
 * @param {(time: number) => string} spell
 */
function drawSpan({ name, start, end, share, hue, place }, length, spell) {
  const purpose = `${name}: ${spell(end - start)}, from ${spell(start)}`;
  const activity = share < 1 ? `, ${percent(share)} busy` : "";
  const bar = button("", purpose + activity, () => sourcePane.show(place), "span");
  const [left, width] = [start, end - start].map((time) => `${(100 * time) / length}%`);
  if (share > 0.9) bar.append(element("span", "", name));
  bar.tabIndex = -1;
  return styled(bar, { left, width, "--share": share, "--hue": hue });
}

/**
 * @param {Lane[]} lanes
 * @param {number} makespan
 * @param {(time: number) => string} spell
 */
function drawLanes(lanes, makespan, spell) {
  const MOST_ZOOM = 200;
  const length = makespan || 1;
  const axis = element("div", "axis");
  const rows = lanes.map((lane) =>
    element(
      "div",
      "lane",
      lane.spans.map((span) => drawSpan(span, length, spell)),
    ),
  );
  const track = element("div", "track", axis, rows);
  const scroller = element("div", "tracks", track);
  let magnification = 1;
  /** @param {number} factor */
  const zoom = (factor, at = { x: scroller.clientWidth / 2, y: 0 }) => {
    const before = magnification;
    const anchor = scroller.scrollLeft + at.x;
    magnification = Math.max(1, Math.min(before * factor, MOST_ZOOM));
    styled(track, { width: `${100 * magnification}%` });
    scroller.scrollLeft = (anchor * magnification) / before - at.x;
    const marks = ticks(0, length * (1 - 0.06 / magnification), 7 * magnification).map((time) =>
      styled(element("span", "", spell(time)), { left: `${(100 * time) / length}%` }),
    );
    axis.replaceChildren(...marks);
  };
  zoom(1, { x: 0, y: 0 });
  onZoomWheel(scroller, zoom);
  const names = element(
    "div",
    "names",
    lanes.map((lane) => element("div", "", lane.name)),
  );
  const hint = element("span", "tally", "Click a bar to see its source line.");
  const toolbar = element(
    "div",
    "toolbar",
    hint,
    zoomButtons(zoom),
    button("Fit", "Show all of the time", () => zoom(0)),
  );
  return element(
    "div",
    `lanes${lanes.length > 12 ? " dense" : ""}`,
    toolbar,
    element("div", "rows", names, scroller),
  );
}

/**
 * @param {{name: string, load: number}[]} cores
 * @param {number} idle how many others have no work
 */
function drawLoads(cores, idle) {
  const cells = cores.map(({ name, load }) =>
    element(
      "div",
      "load",
      element("code", "", name),
      meter(load),
      element("span", "", percent(load)),
    ),
  );
  return panel(
    "loads",
    "Load",
    styled(element("div", "grid", cells), {
      "--columns": greatest(cores, (core) => core.name.length),
    }),
    idle > 0 && element("p", "quiet", `${idle} more ${idle === 1 ? "is" : "are"} idle.`),
  );
}
