// The first half of a layered drawing (Sugiyama, Tagawa and Toda): which layer each box is in, and
// its order there. The work is bounded, so that a graph is laid out afresh whenever it is folded.

/** @typedef {{width: number, height: number}} Size */
/** @typedef {{from: number, to: number, label?: Size}} Connection */

/**
 * A box, a label, or a bend of a connection.
 * @typedef {object} Slot
 * @property {Size} size
 * @property {boolean} isBox
 * @property {number} layer
 * @property {number} position across its layer: first its order, later its centre
 * @property {Slot[]} above
 * @property {Slot[]} below
 */

/** @typedef {{slots: Slot[], isReversed: boolean, label?: Slot}} Route */
/** @typedef {{layers: Slot[][], boxes: Slot[], routes: Route[]}} Layering */

const ENTRIES_TRIED = 12;
const SHARE_BENDS_ABOVE = 24; // connections
const BEND_LIMIT = 20000;
const SWEEP_BUDGET = 300000; // visits of slots

/**
 * An order of the boxes in which only the connections that close a cycle point backwards.
 * @param {number} count
 * @param {Connection[]} connections
 * @param {number} entry where to start on cycles that no other box feeds
 */
function forwardOrder(count, connections, entry) {
  const outputs = grouped(connections, (connection) => connection.from);
  const fed = new Set(connections.filter(({ from, to }) => from !== to).map(({ to }) => to));
  const all = Array.from({ length: count }, (_, index) => index);
  const seen = new Set();
  const finished = [];
  for (const root of [...all.filter((box) => !fed.has(box)), entry, ...all]) {
    const path = seen.has(root) ? [] : [root];
    while (path.length) {
      const box = path[path.length - 1];
      seen.add(box);
      const next = outputs.get(box)?.pop()?.to;
      if (next === undefined) {
        finished.push(box);
        path.pop();
      } else if (!seen.has(next)) {
        path.push(next);
      }
    }
  }
  return finished.reverse();
}

/**
 * A box without readers lies as early as it can, and any other just before the first of them.
 * @param {number[]} order
 * @param {Connection[]} connections
 */
function assignLayers(order, connections) {
  const turn = new Map(order.map((box, index) => [box, index]));
  const pairs = connections
    .filter(({ from, to }) => from !== to)
    .map(({ from, to }) =>
      Number(turn.get(from)) < Number(turn.get(to)) ? [from, to] : [to, from],
    );
  const inputs = grouped(pairs, ([, lower]) => lower);
  const outputs = grouped(pairs, ([upper]) => upper);
  const layers = order.map(() => 0);
  for (const box of order)
    layers[box] = greatest(inputs.get(box) ?? [], ([upper]) => layers[upper] + 1);
  for (const box of [...order].reverse()) {
    const own = outputs.get(box) ?? [];
    if (own.length)
      layers[box] = own.reduce((least, [, lower]) => Math.min(least, layers[lower] - 1), Infinity);
  }
  return layers;
}

/**
 * Tries the best connected boxes as the start, and keeps what needs the fewest layers.
 * @param {number} count
 * @param {Connection[]} connections
 */
function shallowestLayers(count, connections) {
  const ends = grouped(
    connections.flatMap(({ from, to }) => [from, to]),
    (box) => box,
  );
  const hubs = [...ends]
    .sort(([, first], [, second]) => second.length - first.length)
    .map(([box]) => box);
  const entries = [count - 1, 0, ...hubs.slice(0, ENTRIES_TRIED)];
  /** @param {number[]} layers */
  const depth = (layers) => greatest(layers, (layer) => layer);
  return entries
    .map((entry) => assignLayers(forwardOrder(count, connections, entry), connections))
    .reduce((best, layers) => (depth(layers) < depth(best) ? layers : best));
}

/**
 * @param {Size} size
 * @param {boolean} isBox
 * @param {number} layer
 * @returns {Slot}
 */
function newSlot(size, isBox, layer) {
  return { size, isBox, layer, position: 0, above: [], below: [] };
}

/**
 * The longest connections go straight if there would be too many bends.
 * @param {number[]} spans
 */
function longestBentSpan(spans) {
  let bends = 0;
  const first = [...spans].sort((a, b) => a - b).find((span) => (bends += span) > BEND_LIMIT);
  return (first ?? Infinity) - 1;
}

/**
 * @param {Slot} upper
 * @param {Slot} lower
 * @param {Slot[]} trunk the bends below `upper`; it gains those that it lacks
 */
function bendBetween(upper, lower, trunk) {
  const count = lower.layer - upper.layer - 1;
  while (trunk.length < count)
    trunk.push(newSlot({ width: 0, height: 0 }, false, upper.layer + 1 + trunk.length));
  return trunk.slice(0, count);
}

/**
 * In all but small graphs, the long connections from a box run together until each branches off.
 * @param {Slot[]} boxes
 * @param {Connection[]} connections
 * @returns {Route[]}
 */
function makeRoutes(boxes, connections) {
  const wishes = connections.map(({ from, to, label }, index) => {
    const isReversed = boxes[from].layer > boxes[to].layer;
    const [upper, lower] = isReversed ? [boxes[to], boxes[from]] : [boxes[from], boxes[to]];
    const key = connections.length > SHARE_BENDS_ABOVE && !isReversed ? upper : index;
    return { upper, lower, isReversed, label, key, span: lower.layer - upper.layer };
  });
  const sharers = [...grouped(wishes, (wish) => wish.key)];
  const longest = longestBentSpan(sharers.map(([, each]) => greatest(each, (wish) => wish.span)));
  const trunks = new Map(sharers.map(([key]) => [key, /** @type {Slot[]} */ ([])]));
  return wishes.map(({ upper, lower, isReversed, label, key, span }) => {
    if (!span) return { slots: [upper], isReversed };
    const bends = span > longest ? [] : bendBetween(upper, lower, trunks.get(key) ?? []);
    const middle = label && bends[2 * Math.floor(bends.length / 4)]; // in a layer without boxes
    if (middle) middle.size = label;
    return { slots: [upper, ...bends, lower], isReversed, label: middle };
  });
}

/** @param {Route} route */
function joinSlots({ slots }) {
  slots.slice(1).forEach((slot, index) => {
    if (!slot.isBox && slot.above.length) return;
    slot.above.push(slots[index]);
    slots[index].below.push(slot);
  });
}

/**
 * The mean position of some slots; `otherwise` if there are none.
 * @param {Slot[]} slots
 * @param {number} otherwise
 */
function meanPosition(slots, otherwise) {
  return slots.length ? total(slots, (slot) => slot.position) / slots.length : otherwise;
}

/**
 * How many passes over the layers the budget allows.
 * @param {Slot[][]} layers
 */
function sweepCount(layers) {
  const work = total(layers.flat(), (slot) => 1 + slot.below.length);
  return Math.max(2, Math.min(12, Math.floor(SWEEP_BUDGET / work / 2))) * 2;
}

/**
 * Sorts each layer by the barycentres of its neighbours, downwards and upwards in turn.
 * @param {Slot[][]} layers
 */
function untangle(layers) {
  /** @param {Slot[]} layer */
  const number = (layer) =>
    layer.forEach((slot, index) => (slot.position = (index + 0.5) / layer.length));
  layers.forEach(number);
  for (let sweep = sweepCount(layers); sweep >= 0; sweep--)
    for (const layer of sweep % 2 ? [...layers].reverse() : layers) {
      for (const slot of layer)
        slot.position = meanPosition(sweep % 2 ? slot.below : slot.above, slot.position);
      number(layer.sort((first, second) => first.position - second.position));
    }
}

/**
 * If any connection has a label, every other layer is kept for labels.
 * @param {Size[]} sizes
 * @param {Connection[]} connections
 * @returns {Layering}
 */
function makeLayers(sizes, connections) {
  const stride = connections.some((connection) => connection.label) ? 2 : 1;
  const numbers = shallowestLayers(sizes.length, connections);
  const boxes = sizes.map((size, index) => newSlot(size, true, stride * numbers[index]));
  const routes = makeRoutes(boxes, connections);
  const bends = new Set(routes.flatMap((route) => route.slots.slice(1, -1)));
  routes.forEach(joinSlots);
  const byLayer = grouped([...boxes, ...bends], (slot) => slot.layer);
  const count = greatest(boxes, (box) => box.layer + 1);
  const layers = Array.from({ length: count }, (_, number) => byLayer.get(number) ?? []);
  untangle(layers);
  return { layers, boxes, routes };
}
