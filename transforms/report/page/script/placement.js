// Where the processes of a network run, and what they take of each memory.

/** @typedef {{domain: string, core: number, vertex: Vertex}} Seat */

/** @param {Seat} seat */
function drawChip({ vertex }) {
  const chip = button(
    vertex.name,
    "Show its source line",
    () => sourcePane.show(vertex.place),
    "chip",
  );
  return styled(chip, { "--hue": vertex.hue ?? 0 });
}

/** @param {Seat[]} seats of one domain */
function drawCores(seats) {
  const cores = [...grouped(seats, (seat) => seat.core)].sort(
    ([first], [second]) => first - second,
  );
  const cells = cores.map(([core, own]) => {
    const number = setAttributes(element("span", "quiet", `${core}`), { title: `core ${core}` });
    return element("div", "core", number, element("div", "chips", own.map(drawChip)));
  });
  return element("div", "cores", cells);
}

/** @param {Placement["memories"]} memories */
function memoryTable(memories) {
  return table(memories, [
    { title: "Memory", cell: (memory) => memory.name, classes: "name" },
    {
      title: "",
      cell: ({ used, size }) => size !== null && meter(used / size, used > size ? "bad" : "plain"),
      classes: "wide",
    },
    { title: "Used", cell: (memory) => amount(memory.used), classes: "figure" },
    { title: "Of", cell: ({ size }) => (size ? amount(size) : "no limit"), classes: "figure" },
  ]);
}

/**
 * @param {Placement} placement
 * @param {Vertex[]} vertices
 */
function drawPlacement({ platform, is_this_machine, processes, memories, warnings }, vertices) {
  const seats = processes.map((seat, index) => ({ ...seat, vertex: vertices[index] }));
  const domains = byName(grouped(seats, (seat) => seat.domain));
  const used = memories.filter((memory) => memory.used);
  return panel("placement", `Placement on ${platform}`, [
    ...warnings.map((warning) => callout("warn", "Warning:", warning)),
    table(domains, [
      { title: "Domain", cell: ([name]) => name, classes: "name" },
      { title: "Each core, and its processes", cell: ([, own]) => drawCores(own), classes: "wide" },
    ]),
    is_this_machine &&
      element("p", "quiet", "Here a process keeps to a core only if a mapping says so."),
    used.some((memory) => memory.size) && memoryTable(used),
  ]);
}
