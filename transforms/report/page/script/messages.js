// What --explain says.

/**
 * @param {Message} message
 * @returns {Tone}
 */
function toneOf(message) {
  if (message.fate === "rewritten") return "good";
  return message.fate === "left" || message.severity === "warning" ? "warn" : "plain";
}

/** @param {Message} message */
function notesOf(message) {
  return message.notes.map((note) =>
    element("div", "note", decode(note.text), note.file && [" ", link(note)]),
  );
}

/** @param {Message} message */
function inlineMessage(message) {
  const [first] = decode(message.text).split("\n");
  return element("div", `remark ${toneOf(message)}`, first, notesOf(message));
}

/** @param {Message[]} messages */
function messageList(messages) {
  const list = element("ul", "messages");
  const more = fillSparingly(list, messages, (message) => {
    const text = element("div", "text", decode(message.text), notesOf(message));
    return element("li", toneOf(message), element("div", "where", link(message)), text);
  });
  return element("div", "box", list, more);
}

/**
 * Takes from the list the message that describes a region, and returns its details.
 * @param {Message[]} messages
 * @param {Place} region
 */
function claimDescription(messages, region) {
  const index = messages.findIndex(
    ({ fate, severity, file, line }) =>
      fate === "rewritten" && severity === "remark" && file === region.file && line === region.line,
  );
  if (index < 0) return null;
  const [message] = messages.splice(index, 1);
  const [first, ...rest] = decode(message.text).split("\n    ");
  const heading = first[0].toUpperCase() + first.slice(1);
  const details = () => [rest.join("\n"), ...notesOf(message)];
  return rest.length
    ? disclosure("description", [heading], rest.length <= ROWS_AT_FIRST, details)
    : element("div", "description", heading, details());
}
