// Numbers and names as people read them.

/** @param {number} value */
function rounded(value) {
  return value.toLocaleString(
    "en",
    value < 1000 ? { maximumSignificantDigits: 3 } : { maximumFractionDigits: 0 },
  );
}

/**
 * @param {number} value
 * @param {[size: number, name: string][]} units from the largest down
 */
function inUnits(value, units) {
  const [size, name] = units.find(([size]) => value >= size * 0.9995) ?? units[units.length - 1];
  return value ? `${rounded(value / size)} ${name}` : "0";
}

/**
 * @param {number} value
 * @param {string} unit
 */
function withPrefix(value, unit) {
  return inUnits(
    value,
    ["", "m", "µ", "n"].map((prefix, index) => [1000 ** -index, prefix + unit]),
  );
}

/** @param {number} seconds */
function duration(seconds) {
  return withPrefix(seconds, "s");
}

/** @param {number} joules */
function energy(joules) {
  return withPrefix(joules, "J");
}

/** @param {number} bytes */
function amount(bytes) {
  return inUnits(bytes, [
    [2 ** 30, "GiB"],
    [2 ** 20, "MiB"],
    [2 ** 10, "KiB"],
    [1, "B"],
  ]);
}

/** @param {number} value */
function exactly(value) {
  return value.toLocaleString("en", { maximumSignificantDigits: 10 });
}

/** @param {number} share */
function percent(share) {
  return `${Math.round(100 * share)}%`;
}

/**
 * @param {number} count
 * @param {string} noun
 */
function counted(count, noun) {
  return `${exactly(count)} ${noun}${count === 1 ? "" : noun.endsWith("s") ? "es" : "s"}`;
}

/**
 * @template Item
 * @param {Item[]} items
 * @param {(item: Item) => number} measure
 */
function total(items, measure) {
  return items.reduce((sum, item) => sum + measure(item), 0);
}

/**
 * It is at least 0.
 * @template Item
 * @param {Item[]} items
 * @param {(item: Item) => number} measure
 */
function greatest(items, measure) {
  return items.reduce((most, item) => Math.max(most, measure(item)), 0);
}

/**
 * Round values from `low` to `high`, about `count` of them.
 * @param {number} low
 * @param {number} high
 * @param {number} count
 */
function ticks(low, high, count) {
  if (high <= low) return [low];
  const power = 10 ** Math.floor(Math.log10((high - low) / count));
  const step = power * ([1, 2, 5].find((factor) => (high - low) / (factor * power) <= count) ?? 10);
  const first = Math.ceil(low / step);
  return Array.from(
    { length: Math.floor(high / step) - first + 1 },
    (_, index) => (first + index) * step,
  );
}

/**
 * Neighbouring numbers get hues that are far apart. None is red, which marks trouble.
 * @param {number} number
 */
function hue(number) {
  return Math.round(35 + ((180 + number * 0.618034 * 285) % 285));
}

/**
 * Bytes that are not UTF-8 become U+FFFD. What is invisible, or would reorder a line, is spelt out.
 * @param {Bytes} bytes
 */
function decode(bytes) {
  const text = new TextDecoder().decode(Uint8Array.from(bytes, (byte) => byte.charCodeAt(0)));
  return text
    .replaceAll("\r\n", "\n")
    .replace(/[\0-\b\v-\x1f\x7f\u202a-\u202e\u2066-\u2069]/g, (character) => {
      return `<U+${character.charCodeAt(0).toString(16).toUpperCase().padStart(4, "0")}>`;
    });
}

/** @param {string} path */
function baseName(path) {
  return path.startsWith('"') ? path : path.slice(path.lastIndexOf("/") + 1);
}

/**
 * As it can be pasted into a shell.
 * @param {string[]} words
 */
function commandLine(words) {
  return words
    .map((word) => (/^[\w@%+=:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`))
    .join(" ");
}
