// The diff.

/**
 * @param {Change[]} changes
 * @param {string} sign
 */
function countLines(changes, sign) {
  return total(changes, (change) =>
    total(change.hunks, (hunk) => hunk.signs.split(sign).length - 1),
  );
}

/**
 * The old number of a row leads to the source.
 * @param {Change} change
 * @param {Hunk} hunk
 */
function drawHunk(change, hunk) {
  let { before, after } = hunk;
  const rows = colouredLines(hunk.text).map((pieces, index) => {
    const sign = hunk.signs[index];
    const place = { file: change.generated ? undefined : change.path, line: before };
    const cells = [sign !== "+" && link(place, `${before++}`), sign !== "-" && `${after++}`, sign];
    const classes = sign === "+" ? "added" : sign === "-" ? "removed" : "";
    const gutter = cells.map((cell) => element("span", "gutter", cell));
    return element("div", `row ${classes}`, gutter, element("code", "", pieces));
  });
  return element("div", "hunk", rows);
}

/**
 * @param {Change} change
 * @param {boolean} isOpen
 */
function drawChange(change, isOpen) {
  const added = countLines([change], "+");
  const removed = countLines([change], "-");
  const summary = [
    element("code", "name", change.path),
    change.generated && badge("plain", "generated"),
    added > 0 && badge("good", `+${added}`),
    removed > 0 && badge("bad", `−${removed}`),
  ];
  return disclosure("card change", summary, isOpen, () =>
    change.hunks.map((hunk) => drawHunk(change, hunk)),
  );
}

/** @param {Change[] | null} changes */
function drawChanges(changes) {
  const FILES_OPEN = 3;
  if (!changes) return [callout("warn", "There is no diff.", "A warning below says why.")];
  if (!changes.length) return [element("p", "quiet", "No file would change.")];
  const edits = changes.filter((change) => !change.generated);
  return [
    ...edits.map((change) => drawChange(change, edits.length <= FILES_OPEN)),
    ...changes.filter((change) => change.generated).map((change) => drawChange(change, false)),
  ];
}
