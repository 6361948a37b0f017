// Building blocks. A string always becomes a text node, so nothing of the user's is ever markup.

/** @typedef {Node | string | false | null | undefined} Child */
/** @typedef {"good" | "warn" | "bad" | "plain"} Tone */

/**
 * @template {Element} E
 * @param {E} parent
 * @param {(Child | Child[])[]} children
 */
function fill(parent, children) {
  for (const child of children.flat()) if (child) parent.append(child);
  return parent;
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {string} classes
 * @param {...(Child | Child[])} children
 */
function element(tag, classes, ...children) {
  const made = document.createElement(tag);
  if (classes) made.className = classes;
  return fill(made, children);
}

/**
 * @template {keyof SVGElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Record<string, string | number>} attributes
 * @param {...(Child | Child[])} children
 */
function shape(tag, attributes, ...children) {
  const made = document.createElementNS("http://www.w3.org/2000/svg", tag);
  return fill(setAttributes(made, attributes), children);
}

/**
 * @template {Element} E
 * @param {E} subject
 * @param {Record<string, string | number>} attributes
 */
function setAttributes(subject, attributes) {
  for (const [name, value] of Object.entries(attributes)) subject.setAttribute(name, `${value}`);
  return subject;
}

/**
 * @template {HTMLElement | SVGElement} E
 * @param {E} subject
 * @param {Record<string, string | number>} properties
 */
function styled(subject, properties) {
  for (const [name, value] of Object.entries(properties))
    subject.style.setProperty(name, `${value}`);
  return subject;
}

/**
 * @param {string} label
 * @param {string} purpose
 * @param {() => void} action
 * @param {string} classes
 */
function button(label, purpose, action, classes = "tool") {
  const made = setAttributes(element("button", classes, label), { title: purpose });
  made.addEventListener("click", action);
  return made;
}

/**
 * Buttons of which one is pressed; the first, to start with.
 * @param {[label: string, action: () => void][]} options
 */
function choice(options) {
  /** @param {number} chosen */
  const press = (chosen) => {
    buttons.forEach((each, index) =>
      setAttributes(each, { "aria-pressed": `${index === chosen}` }),
    );
    options[chosen][1]();
  };
  const buttons = options.map(([label], index) => button(label, label, () => press(index)));
  press(0);
  return element("div", "choice", buttons);
}

/**
 * @param {Tone} tone
 * @param {string} text
 */
function badge(tone, text) {
  return element("span", `badge ${tone}`, text);
}

/**
 * @param {Tone} tone
 * @param {string} lead
 * @param {...(Child | Child[])} children
 */
function callout(tone, lead, ...children) {
  return element("div", `callout ${tone}`, element("strong", "", lead), " ", ...children);
}

/**
 * @param {string} label
 * @param {string} value
 * @param {string} detail
 * @param {Tone} tone
 */
function tile(label, value, detail, tone = "plain") {
  const parts = Object.entries({ label, value, detail });
  return element(
    "div",
    `tile ${tone}`,
    parts.map(([name, text]) => element("div", name, text)),
  );
}

/**
 * @param {number} share
 * @param {Tone} tone
 */
function meter(share, tone = "plain") {
  const bar = styled(element("span", ""), { width: `${100 * Math.min(share, 1)}%` });
  return element("span", `meter ${tone}`, bar);
}

/**
 * @param {string} classes
 * @param {string} title
 * @param {...(Child | Child[])} children
 */
function panel(classes, title, ...children) {
  return element("section", `panel ${classes}`, element("h4", "", title), ...children);
}

/**
 * Its contents are made when it is first opened.
 * @param {string} classes
 * @param {Child[]} summary
 * @param {boolean} isOpen
 * @param {() => Child[]} contents
 */
function disclosure(classes, summary, isOpen, contents) {
  const details = element("details", classes, element("summary", "", summary));
  const unfold = () => details.append(element("div", "contents", contents()));
  details.open = isOpen;
  if (isOpen) unfold();
  else details.addEventListener("toggle", unfold, { once: true });
  return details;
}

const ROWS_AT_FIRST = 12;

/**
 * Fills `list`, but with only the first of many items until the button that it returns is pressed.
 * @template Item
 * @param {HTMLElement} list
 * @param {Item[]} items
 * @param {(item: Item) => Child} draw
 */
function fillSparingly(list, items, draw) {
  const shown = items.length > ROWS_AT_FIRST * 1.5 ? ROWS_AT_FIRST : items.length;
  fill(list, items.slice(0, shown).map(draw));
  const more = button(`Show all ${items.length}`, "Show the rest", () => {
    fill(list, items.slice(shown).map(draw));
    more.remove();
  });
  more.classList.add("more");
  return shown < items.length && more;
}

/**
 * @template Item
 * @typedef {{title: string, cell: (item: Item) => Child | Child[], classes?: string}} Column
 */

/**
 * @template Item
 * @param {Item[]} items
 * @param {(Column<Item> | false | undefined)[]} offered
 */
function table(items, offered) {
  const columns = offered.flatMap((column) => (column ? [column] : []));
  const heads = columns.map((column) => element("th", column.classes ?? "", column.title));
  const body = element("tbody", "");
  const more = fillSparingly(body, items, (item) =>
    element(
      "tr",
      "",
      columns.map((column) => element("td", column.classes ?? "", column.cell(item))),
    ),
  );
  const whole = element("table", "", element("thead", "", element("tr", "", heads)), body);
  return element("div", "table", whole, more);
}

/**
 * @template Item, Key
 * @param {Item[]} items
 * @param {(item: Item) => Key} keyOf
 */
function grouped(items, keyOf) {
  /** @type {Map<Key, Item[]>} */
  const groups = new Map();
  for (const item of items) {
    const key = keyOf(item);
    groups.get(key)?.push(item) ?? groups.set(key, [item]);
  }
  return groups;
}

/**
 * With "cpu2" before "cpu10".
 * @template Item
 * @param {Map<string, Item>} named
 */
function byName(named) {
  return [...named].sort(([first], [second]) =>
    first.localeCompare(second, "en", { numeric: true }),
  );
}
