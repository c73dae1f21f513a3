// Cuts a text into pieces, each with its `text`, `start` and `end`. Offsets count code points, as Array.from does.

/** Each matches a character, as a reader sees it, of one sort. An emoji may be many code points. */
const SORTS = Object.entries({ emoji: /\p{Extended_Pictographic}|\p{Regional_Indicator}|\u20e3/u, letter: /^\p{L}/u, digit: /^\p{N}/u });
const SEGMENTER = new Intl.Segmenter();

/** Chromium's segmenter takes time in proportion to its whole text for each character, so it is given this much. */
const STRETCH = 500;

/** A block ends at the first end of a sentence or line past this length, or at any word past twice as much. */
const BLOCK = 2000;

function* graphemes(text) {
  const whole = SEGMENTER.segment(text);
  for (let from = 0, to; from < text.length; from = to) {
    const last = whole.containing(from + STRETCH);
    to = last ? last.index + last.segment.length : text.length;
    for (const { segment } of SEGMENTER.segment(text.slice(from, to))) yield segment;
  }
}

/** The characters, as a reader sees them, that reach into a stretch of the text. */
export function characters(text, from = 0, to = Infinity) {
  const found = [];
  let start = 0;
  for (const grapheme of graphemes(text)) {
    if (start >= to) break;
    const end = start + Array.from(grapheme).length;
    if (end > from) found.push({ text: grapheme, start, end });
    start = end;
  }
  return found;
}

/** Makes one piece of each run of pieces that are `alike`. */
export function runs(pieces, alike) {
  const joined = [];
  for (const piece of pieces) {
    const last = joined.at(-1);
    if (last && alike(last, piece)) [last.text, last.end] = [last.text + piece.text, piece.end];
    else joined.push(piece);
  }
  return joined;
}

/** The text as words and the gaps between them. */
export function tokens(text) {
  const pieces = characters(text);
  for (const piece of pieces) {
    piece.sort = SORTS.find(([, pattern]) => pattern.test(piece.text))?.[0];
    piece.isWord = piece.sort !== undefined;
  }
  return runs(pieces, (last, piece) => last.sort === piece.sort && piece.sort !== "emoji");
}

/** Groups tokens, so that the browser need only lay out those of a long text that are in view. */
export function blocks(pieces) {
  const groups = [[]];
  for (const piece of pieces) {
    const group = groups.at(-1);
    const length = piece.start - (group[0]?.start ?? 0);
    const isFull = length > 2 * BLOCK || (length > BLOCK && /[.!?] |\n/.test(group.at(-1).text));
    if (isFull && piece.isWord) groups.push([piece]);
    else group.push(piece);
  }
  return groups;
}
