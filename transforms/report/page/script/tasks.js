// Task graphs, and their schedules.

/**
 * A bare graph's times have no unit.
 * @param {TaskGraph} graph
 * @returns {(time: number) => string}
 */
function timeSpeller(graph) {
  return graph.is_bare ? exactly : (microseconds) => duration(microseconds / 1e6);
}

/**
 * The task of which a scheduled one, "NAME [1/4]", may be a part.
 * @param {TaskGraph} graph
 */
function taskFinder(graph) {
  const numbers = new Map(graph.tasks.map((task, index) => [task.name, index]));
  return (/** @type {string} */ name) =>
    Number(numbers.get(name) ?? numbers.get(name.replace(/ \[\d+\/\d+\]$/, "")));
}

/**
 * Tasks are alike if their names differ only in numbers.
 * @param {TaskGraph} graph
 * @returns {Graph}
 */
function graphOfTasks(graph) {
  const spell = timeSpeller(graph);
  const numberOf = taskFinder(graph);
  const parts = grouped(graph.schedule?.tasks ?? [], (part) => numberOf(part.name));
  const kinds = graph.tasks.map((task) => task.name.replace(/\d+/g, "#"));
  const families = [...new Set(kinds)];
  const vertices = graph.tasks.map((task, index) => {
    const sharing = task.gpus ? `, on ${counted(task.gpus, "GPU")}` : task.split ? ", split" : "";
    const [first, ...others] = parts.get(index) ?? [];
    const seat = first && (others.length ? `${others.length + 1} parts` : `on ${first.on}`);
    return {
      name: task.name,
      detail: spell(task.cpu) + sharing,
      place: task,
      family: kinds[index],
      kind: kinds[index],
      hue: hue(
        graph.tasks.length > FOLD_ABOVE && families.length > 2
          ? families.indexOf(kinds[index])
          : index,
      ),
      facts: [
        `costs ${spell(task.cpu)} on a core`,
        ...(first ? [seat, `starts at ${spell(first.start)}`] : []),
      ],
    };
  });
  const arcs = graph.edges.map(({ from, to, variables }) => ({
    from: numberOf(from),
    to: numberOf(to),
    label: variables.join(", "),
  }));
  return { vertices, arcs, arcNoun: "edge" };
}

/**
 * @param {TaskGraph} graph
 * @param {Schedule} schedule
 * @param {Vertex[]} vertices
 */
function drawSchedule(graph, schedule, vertices) {
  const { makespan, cores, gpus } = schedule;
  const spell = timeSpeller(graph);
  const numberOf = taskFinder(graph);
  const lanes = byName(grouped(schedule.tasks, (part) => part.on)).map(([name, parts]) => ({
    name,
    spans: parts.map(({ name, start, finish }) => {
      const { hue, place } = vertices[numberOf(name)];
      return { name, start, end: finish, share: 1, hue: hue ?? 0, place };
    }),
  }));
  const loads = lanes.map(({ name, spans }) => ({
    name,
    load: total(spans, (span) => span.end - span.start) / (makespan || 1),
  }));
  const serial = total(graph.tasks, (task) => task.cpu);
  const processors = counted(cores, "core") + (gpus ? ` and ${counted(gpus, "GPU")}` : "");
  const tiles = element("div", "tiles", [
    tile(
      "Makespan",
      spell(makespan),
      schedule.optimal ? "proved optimal" : `none is below ${spell(schedule.lower_bound)}`,
    ),
    tile("On one core", spell(serial), counted(graph.tasks.length, "task")),
    makespan > 0 && tile("Planned gain", `${rounded(serial / makespan)}×`, `on ${processors}`),
  ]);
  const caveat =
    !graph.is_bare &&
    element("p", "quiet", "These times are Weft's estimates, unless a profile gave them.");
  return [
    panel("schedule", "Schedule", tiles, drawLanes(lanes, makespan, spell), caveat),
    drawLoads(loads, cores + gpus - loads.length),
  ];
}

/**
 * @param {TaskGraph} graph
 * @returns {Subject}
 */
function taskSubject(graph) {
  const { schedule, why_serial, guesses } = graph;
  return {
    region: graph,
    kind: "task graph",
    size: `${counted(graph.tasks.length, "task")}, ${counted(graph.edges.length, "edge")}`,
    badges: () => [
      why_serial
        ? badge("warn", "stays serial")
        : schedule && badge("plain", `makespan ${timeSpeller(graph)(schedule.makespan)}`),
    ],
    contents: () => {
      const shown = graphOfTasks(graph);
      return [
        why_serial && callout("warn", "It stays serial:", why_serial),
        guesses && element("p", "quiet", `The times assume ${guesses}.`),
        panel("tasks", "Tasks", viewGraph(shown)),
        ...(schedule ? drawSchedule(graph, schedule, shown.vertices) : []),
      ];
    },
  };
}
