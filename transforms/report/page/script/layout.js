// The second half of a layered drawing: coordinates. The layers run to the right or downwards,
// whichever fills the frame better, and those of a long graph wind to and fro in bands.

/** @typedef {{x: number, y: number}} Point */
/** @typedef {Size & {start: Point, centres: Point[], paths: {line: string, head: string, label?: Point}[]}} Layout */

/**
 * @typedef {object} Course
 * @property {boolean} isSideways
 * @property {number} breadth of a band
 * @property {{along: number, depth: number, band: number}[]} layers
 * @property {number} bands
 * @property {Size} size
 * @property {number} margin at each end of the bands, for the turns
 * @property {Map<Slot, number>} centres across a band
 */

const BOX_GAP = 16;
const BEND_GAP = 9;
const BAND_GAP = 30;
const MARGIN = 20;
const LEGIBLE_SCALE = 0.8;

/**
 * The places nearest to the wishes that keep the slots in order and apart: an isotonic regression,
 * by pooling adjacent violators.
 * @param {Slot[]} layer
 * @param {(slot: Slot) => number} wish
 * @param {(slot: Slot) => number} breadth
 */
function settle(layer, wish, breadth) {
  /** @type {{sum: number, weight: number, count: number}[]} */
  const pools = [];
  let end = 0;
  const offsets = layer.map((slot) => (end += breadth(slot)) - breadth(slot) / 2);
  layer.forEach((slot, index) => {
    const weight = slot.isBox ? 1 : 2; // long connections look best straight
    const pool = { sum: weight * (wish(slot) - offsets[index]), weight, count: 1 };
    for (let last; (last = pools.at(-1)) && last.sum / last.weight > pool.sum / pool.weight; ) {
      pool.sum += last.sum;
      pool.weight += last.weight;
      pool.count += last.count;
      pools.pop();
    }
    pools.push(pool);
  });
  pools
    .flatMap((pool) => Array(pool.count).fill(pool.sum / pool.weight))
    .forEach((start, index) => (layer[index].position = start + offsets[index]));
}

/**
 * Each slot's centre across the layers, from 0.
 * @param {Slot[][]} layers
 * @param {boolean} isSideways
 */
function placeAcross(layers, isSideways) {
  /** @param {Slot} slot */
  const room = (slot) =>
    slot.size[isSideways ? "height" : "width"] + (slot.isBox ? BOX_GAP : BEND_GAP);
  /** @param {Slot} slot */
  const wish = (slot) => meanPosition([...slot.above, ...slot.below], slot.position);
  for (const layer of layers) settle(layer, () => 0, room);
  for (let sweep = sweepCount(layers); sweep > 0; sweep--)
    for (const layer of sweep % 2 ? [...layers].reverse() : layers) settle(layer, wish, room);
  const slots = layers.flat();
  const start = -greatest(slots, (slot) => room(slot) / 2 - slot.position);
  const breadth = greatest(slots, (slot) => slot.position + room(slot) / 2 - start);
  return { breadth, centres: new Map(slots.map((slot) => [slot, slot.position - start])) };
}

/**
 * @param {Slot[][]} layers
 * @param {boolean} isSideways
 * @param {{breadth: number, centres: Map<Slot, number>}} across
 * @param {number} bands
 * @returns {Course}
 */
function planCourse(layers, isSideways, { breadth, centres }, bands) {
  const hasLabels = layers.some((layer) => !layer.some((slot) => slot.isBox));
  const gap = (isSideways ? 34 : 24) * (hasLabels ? 0.7 : 1) + Math.min(breadth / 20, 60);
  const depths = layers.map((layer) =>
    greatest(layer, ({ size }) => (isSideways ? size.width : size.height)),
  );
  const share = total(depths, (depth) => depth + gap) / bands;
  const margin = MARGIN + (bands > 1 ? breadth * 0.6 : 0);
  const slack = bands > 1 ? greatest(depths, (depth) => depth) : 0;
  const length = share - gap + slack + (bands > 1 ? gap : 0);
  let start = 0;
  const placed = depths.map((depth) => {
    const centre = start + depth / 2;
    const band = Math.min(Math.floor(centre / share), bands - 1);
    const along = centre - band * share + slack / 2;
    start += depth + gap;
    return { along: margin + (band % 2 ? length - along : along), depth, band };
  });
  const extents = [length + 2 * margin, bands * (breadth + BAND_GAP) - BAND_GAP + 2 * MARGIN];
  const [width, height] = isSideways ? extents : extents.reverse();
  return { isSideways, breadth, layers: placed, bands, size: { width, height }, margin, centres };
}

/**
 * @param {Size} size
 * @param {Size} frame
 */
function fittingScale(size, frame) {
  return Math.min(frame.width / size.width, frame.height / size.height, 1);
}

/**
 * One band is best, as long as it can be read.
 * @param {Slot[][]} layers
 * @param {Size} frame
 */
function chooseCourse(layers, frame) {
  const counts = [1, 2, 3, 4, 6, 8, 11, 15, 20, 28, 40].filter(
    (bands) => bands === 1 || bands * 4 <= layers.length,
  );
  const courses = [true, false].flatMap((isSideways) => {
    const across = placeAcross(layers, isSideways);
    return counts.map((bands) => planCourse(layers, isSideways, across, bands));
  });
  /** @param {Course} course */
  const merit = ({ size, bands }) => fittingScale(size, frame) * (bands > 1 ? 0.7 : 1);
  return courses.reduce((best, course) => (merit(course) > merit(best) ? course : best));
}

/**
 * Where a slot is: along its band, and across all bands. `heading` is -1 where the band runs back.
 * @param {Course} course
 * @param {Slot} slot
 */
function locate(course, slot) {
  const { along, depth, band } = course.layers[slot.layer];
  const heading = band % 2 ? -1 : 1;
  const centre = Number(course.centres.get(slot));
  const offset = heading > 0 ? centre : course.breadth - centre;
  return { along, across: MARGIN + band * (course.breadth + BAND_GAP) + offset, depth, heading };
}

/**
 * Where a connection meets a box. They are spread over its side in the order of their other ends.
 * @param {Course} course
 * @param {Slot} box
 * @param {"above" | "below"} side
 */
function portsOf(course, box, side) {
  const others = [...box[side]].sort(
    (a, b) => Number(course.centres.get(a)) - Number(course.centres.get(b)),
  );
  const room = 0.6 * box.size[course.isSideways ? "height" : "width"];
  const step = Math.min(room / others.length, 12);
  return new Map(others.map((other, index) => [other, (index - (others.length - 1) / 2) * step]));
}

/**
 * @param {Course} course
 * @param {number} along
 * @param {number} across
 * @returns {Point}
 */
function pointAt(course, along, across) {
  return course.isSideways ? { x: along, y: across } : { x: across, y: along };
}

/**
 * A route as the places at which it enters and leaves each layer, from its tail to its head.
 * @param {Course} course
 * @param {Route} route
 * @param {(box: Slot, side: "above" | "below", other: Slot) => number} portFor
 */
function waypoints(course, { slots, isReversed }, portFor) {
  const points = slots.flatMap((slot, index) => {
    const { along, across, depth, heading } = locate(course, slot);
    const own = slot.size[course.isSideways ? "width" : "height"];
    const isFirst = index === 0;
    const other = slots[isFirst ? 1 : index - 1];
    const port = slot.isBox ? portFor(slot, isFirst ? "below" : "above", other) : 0;
    const shift = port + (isReversed && slots.length === 2 ? 8 : 0); // clear of one that runs forwards
    const ends = !slot.isBox ? [-depth, depth] : isFirst ? [own, depth] : [-depth, -own];
    return ends.map((end) => ({
      along: along + (heading * end) / 2,
      across: across + heading * shift,
      heading: isReversed ? -heading : heading,
    }));
  });
  return isReversed ? points.reverse() : points;
}

/**
 * A loop over the corner of a box.
 * @param {Point} centre
 * @param {Size} size
 */
function traceLoop({ x, y }, { width, height }) {
  const [right, top] = [x + width / 2, y - height / 2];
  return {
    line: `M${right},${top + 12}c22,0 -12,-40 -12,-18`,
    head: `M${right - 12},${top}l-4,-7h8z`,
  };
}

/**
 * @param {Course} course
 * @param {{along: number, across: number, heading: number}[]} points
 */
function traceRoute(course, points) {
  /**
   * @param {{along: number, across: number, heading: number}} point
   * @param {number} ahead
   */
  const at = ({ along, across, heading }, ahead, aside = 0) => {
    const { x, y } = pointAt(course, along + heading * ahead, across + aside);
    return `${x.toFixed(1)},${y.toFixed(1)}`;
  };
  let line = `M${at(points[0], 0)}`;
  for (let index = 1; index < points.length - 1; index += 2) {
    const [from, to] = [points[index], points[index + 1]];
    const isTurn = from.heading !== to.heading;
    const reach = isTurn
      ? Math.min(Math.abs(to.across - from.across) * 0.6, course.margin * 1.2)
      : Math.abs(to.along - from.along) / 2;
    line += `L${at(from, 0)}C${at(from, reach)} ${at(to, -reach)} ${at(to, 0)}`;
  }
  const tip = points[points.length - 1];
  return {
    line: `${line}L${at(tip, 0)}`,
    head: `M${at(tip, 0)}L${at(tip, -7, 3.5)}L${at(tip, -7, -3.5)}z`,
  };
}

/**
 * @param {Size[]} sizes
 * @param {Connection[]} connections
 * @param {Size} frame
 * @returns {Layout}
 */
function layOut(sizes, connections, frame) {
  const { layers, boxes, routes } = makeLayers(sizes, connections);
  const course = chooseCourse(layers, frame);
  /** @param {Slot} slot */
  const centreOf = (slot) => {
    const { along, across } = locate(course, slot);
    return pointAt(course, along, across);
  };
  const ports = new Map(
    boxes.map((box) => [
      box,
      { above: portsOf(course, box, "above"), below: portsOf(course, box, "below") },
    ]),
  );
  const paths = routes.map((route) => {
    const [first, second] = route.slots;
    if (!second) return traceLoop(centreOf(first), first.size);
    const points = waypoints(
      course,
      route,
      (box, side, other) => ports.get(box)?.[side].get(other) ?? 0,
    );
    return { ...traceRoute(course, points), label: route.label && centreOf(route.label) };
  });
  const start = centreOf(layers[0][0]);
  return { ...course.size, start, centres: boxes.map(centreOf), paths };
}
