// Shows a message's spans, and lets staff correct them. Offsets count code points, as Array.from does.

import { fill, h } from "./dom.js";
import { segments, wordsOr } from "./labels.js";
import { t } from "./staff-words.js";
import { blocks, characters, runs, tokens } from "./text-pieces.js";

/** The kinds that have a colour of their own. */
const COLOURED = ["reaction", "denied-reaction", "drug", "disease"];

const nameOf = (label) => wordsOr(`label:${label}`, label);

const spansOf = (record) => Object.fromEntries(record.marks.map(({ kind, places }) => [kind, places]));

/** Gives each piece the `labels` whose spans reach into it. */
function setLabels(pieces, spans) {
  for (const piece of pieces) piece.labels = [];
  for (const [label, places] of Object.entries(spans)) {
    let index = 0;
    for (const [from, to] of places.toSorted((a, b) => a[0] - b[0])) {
      for (; pieces[index]?.start < to; index++) if (from < pieces[index].end) pieces[index].labels.push(label);
    }
  }
}

/** Colour can show only one kind, so words that have several are followed by the kinds' names. */
function paint(element, labels, endsRun = true) {
  element.dataset.labels = labels.map((label) => (COLOURED.includes(label) ? label : "other")).join(" ");
  element.title = labels.map(nameOf).join(" + ");
  element.classList.toggle("several", labels.length > 1 && endsRun);
  return element;
}

const sameLabels = (first, second) => first.labels.join() === second?.labels.join();

/** The start of a message with its spans marked, or the part around the first span if that comes late. */
export function preview(record, length = 220) {
  const spans = spansOf(record);
  const firstEdge = Object.values(spans).flat(2).sort((a, b) => a - b)[0] ?? 0;
  const from = firstEdge > length / 2 ? firstEdge - 40 : 0;
  const shown = characters(record.text, from, from + length);
  setLabels(shown, spans);
  const isCut = shown.at(-1)?.end < Array.from(record.text).length;
  const pieces = runs(shown, sameLabels).map(({ text, labels }) => (labels.length ? paint(h("mark", {}, text), labels) : text));
  return [from > 0 && "…", pieces, isCut && "…"];
}

/** Each block begins a line, so a text that is quick to lay out is left whole. */
function layOut(pieces) {
  const groups = blocks(pieces).map((group) => group.map((piece) => piece.element));
  return groups.length > 5 ? groups.map((elements) => h("span.block", {}, elements)) : groups.flat();
}

/**
 * `show(record, asserted)` paints the spans that a person has checked, and the record's for the other kinds.
 * `changed(asserted)` is called when the person corrects or checks a kind.
 */
export function editor(record, modelLabels, changed) {
  const pieces = tokens(record.text);
  const words = pieces.filter((piece) => piece.isWord);
  const labels = [...new Set([...Object.keys(spansOf(record)), ...modelLabels])];
  const familyOf = (label) => record.marks.find(({ kind }) => kind === label)?.family ?? label;
  const membersOf = (family) => labels.filter((label) => familyOf(label) === family);
  let [spans, asserted, chosen] = [{}, {}, labels[0]];

  function setChecked(family, isChecked) {
    const next = { ...asserted };
    for (const label of membersOf(family)) {
      if (isChecked) next[label] = spans[label].toSorted((a, b) => a[0] - b[0]);
      else delete next[label];
    }
    changed(next);
  }
  const checkbox = (family) =>
    h("input", { type: "checkbox", name: `checked-${family}`, onchange: ({ target }) => setChecked(family, target.checked) });
  const checks = new Map(labels.map(familyOf).map((family) => [family, checkbox(family)]));

  const unmark = (label, index) => {
    const [before, word, after] = [words[index - 1], words[index], words[index + 1]];
    const rest = ([start, end]) => {
      if (end <= word.start || word.end <= start) return [[start, end]];
      return [[start, before?.end ?? start], [after?.start ?? end, end]].filter(([from, to]) => from < to);
    };
    spans[label] = spans[label].flatMap(rest);
  };
  // A word joins a marked neighbour unless punctuation parts them.
  const mark = (label, word) => {
    const joins = (gap) => gap && !gap.isWord && /^[ '’-]+$/.test(gap.text);
    const place = pieces.indexOf(word);
    const [left, right] = [pieces[place - 1], pieces[place + 1]];
    const [from, to] = [joins(left) ? left.start : word.start, joins(right) ? right.end : word.end];
    const touching = spans[label].filter(([start, end]) => from <= end && start <= to);
    const edges = [word.start, word.end, ...touching.flat()];
    spans[label] = [...spans[label].filter((span) => !touching.includes(span)), [Math.min(...edges), Math.max(...edges)]];
  };
  const toggle = (index) => {
    const marked = words[index].labels.includes(chosen);
    for (const label of membersOf(familyOf(chosen))) unmark(label, index);
    if (!marked) mark(chosen, words[index]);
    setChecked(familyOf(chosen), true);
  };
  // It touches only the pieces whose look has changed, of which there can be tens of thousands.
  const repaint = () => {
    setLabels(pieces, spans);
    pieces.forEach((piece, index) => {
      const endsRun = piece.labels.length > 1 && !sameLabels(piece, pieces[index + 1]);
      const isPressed = piece.labels.includes(chosen);
      const look = piece.labels.length > 0 && `${piece.labels} ${endsRun} ${isPressed}`;
      if (look === piece.look) return;
      piece.look = look;
      paint(piece.element, piece.labels, endsRun);
      if (piece.isWord) piece.element.ariaPressed = isPressed;
    });
  };
  // Tab reaches the word that last had the focus, and the arrows reach the others.
  let [tabStop] = words;
  const onfocus = (word) => {
    [tabStop.element.tabIndex, word.element.tabIndex] = [-1, 0];
    tabStop = word;
  };
  const onkeydown = (event, index) => {
    const next = words[index + { ArrowRight: 1, ArrowLeft: -1 }[event.key]]?.element;
    if (event.key === " " || (event.key === "Enter" && !event.ctrlKey && !event.metaKey)) toggle(index);
    else if (next) next.focus();
    else return;
    event.preventDefault();
  };

  for (const piece of pieces) piece.element = h("span", {}, piece.text);
  words.forEach(({ element }, index) => {
    Object.assign(element, { role: "button", tabIndex: index ? -1 : 0 });
    element.addEventListener("click", () => toggle(index));
    element.addEventListener("focus", () => onfocus(words[index]));
    element.addEventListener("keydown", (event) => onkeydown(event, index));
  });

  const choose = (label) => {
    chosen = label;
    repaint();
  };
  const kinds = labels.map((label) => [label, paint(h("mark", {}, nameOf(label)), [label])]);
  const boxes = [...checks].map(([family, box]) => h("label.check", {}, box, nameOf(family)));
  const element = fill(h("div.marks"), [
    h("p.text", { dir: "auto", lang: record.lang }, layOut(pieces)),
    h("p.quiet", {}, t("marksHelp")),
    segments(t("marksHelp"), kinds, chosen, choose),
    h("div.checks", { role: "group", "aria-label": t("marksRight") }, h("span.quiet", {}, t("marksRight")), boxes),
  ]);
  const show = (latest, checked) => {
    asserted = checked;
    spans = { ...Object.fromEntries(labels.map((label) => [label, []])), ...spansOf(latest), ...asserted };
    for (const [family, box] of checks) box.checked = membersOf(family).some((label) => label in asserted);
    repaint();
  };
  return { element, show };
}
