// Syntax colours, for C and well enough for XML and JSON.

const KEYWORDS =
  "bool break case char const continue default do double else enum extern false float for goto " +
  "if inline int long restrict return short signed sizeof static struct switch true typedef " +
  "union unsigned void volatile while";

const TOKENS = new RegExp(
  Object.entries({
    comment: /\/\*[^]*?(?:\*\/|$)|\/\/.*|<[!]--[^]*?-->/,
    pragma: /#[ \t]*pragma[ \t]+weft.*/,
    string: /"(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*'/,
    keyword: new RegExp(`#[ \\t]*\\w+|\\b(?:${KEYWORDS.replaceAll(" ", "|")})\\b`),
    number: /\b\d[\w.]*/,
  })
    .map(([name, pattern]) => `(?<${name}>${pattern.source})`)
    .join("|"),
  "g",
);

/**
 * The pieces of each line.
 * @param {Bytes} bytes
 */
function colouredLines(bytes) {
  const text = decode(bytes).replace(/\n$/, "");
  /** @type {Child[][]} */
  const lines = [[]];
  /**
   * @param {string} piece
   * @param {string} [kind]
   */
  const add = (piece, kind) =>
    piece.split("\n").forEach((part, index) => {
      if (index) lines.push([]);
      lines[lines.length - 1].push(kind ? element("span", kind, part) : part);
    });
  let end = 0;
  for (const { 0: token, index = 0, groups = {} } of text.matchAll(TOKENS)) {
    add(text.slice(end, index));
    add(
      token,
      Object.keys(groups).find((kind) => groups[kind]),
    );
    end = index + token.length;
  }
  add(text.slice(end));
  return lines;
}
