// Shows which concept each drug, reaction and disease of a record is counted as, and lets staff choose another.

import { button, fill, h } from "./dom.js";
import { showMore } from "./labels.js";
import { conceptName, conceptPicker, conceptWords } from "./picker.js";
import { t } from "./staff-words.js";

/** A very long message has thousands of codings, so only this many of each label are shown at first. */
const ROWS = 50;

const keyOf = ({ label, place, text }) => JSON.stringify([label, place, text]);

/** `show(record, chosen, hasNewMarks)` lays the staff's choices over the record's. `changed(chosen)` follows each choice. */
export function codesEditor(changed) {
  const element = h("section.codes");
  let [record, chosen, hasNewMarks, drawn] = [null, [], false, null];
  /** The key of the row, or the label of the new row, whose concept is being searched for. */
  let picking = null;
  let limit = ROWS;

  function pick(what) {
    const left = picking;
    picking = what;
    draw();
    if (what === null) [...element.querySelectorAll("button")].find(({ dataset }) => dataset.value === left)?.focus();
  }
  const othersThan = (coding) => chosen.filter((other) => keyOf(other) !== keyOf(coding));
  function choose(coding) {
    changed([...othersThan(coding), coding]);
    pick(null);
  }

  function row(coding) {
    const [key, { label, text, concept }] = [keyOf(coding), coding];
    const isIn = (codes) => codes.some((other) => keyOf(other) === key);
    const isUndone = isIn(record.codes) && !isIn(chosen);
    const onchange = ({ target }) => choose({ ...coding, suspect: target.checked });
    const suspect = h("label.check", {}, h("input", { type: "checkbox", checked: coding.suspect, onchange, "data-value": `suspect ${key}` }), t("suspect"));
    return h("li", {}, [
      h("mark", { "data-labels": label, title: t(`label:${label}`), dir: "auto" }, text),
      h("span.concept", {}, "→ ", isUndone ? h("span.quiet", {}, t("undoneOnSave")) : conceptWords(concept)),
      label === "drug" && suspect,
      button(".plain.recode", t("changeCode"), () => pick(key), { "aria-label": `${t("changeCode")} ${text}`, "data-value": key }),
      isIn(chosen) && button(".plain", t("undo"), () => changed(othersThan(coding)), { "aria-label": `${t("undo")} ${text}` }),
      picking === key && conceptPicker({ label, query: text, choose: (concept) => choose({ ...coding, concept }), cancel: () => pick(null) }),
    ]);
  }
  function adder(label) {
    const add = (concept) => choose({ label, place: null, text: conceptName(concept), concept, suspect: label === "drug" });
    return picking === label
      ? conceptPicker({ label, query: "", choose: add, cancel: () => pick(null), needsCode: true })
      : button(".plain", t(`add:${label}`), () => pick(label), { "data-value": label });
  }
  /** It leaves the page alone unless something has changed, so that a search is not cut off. */
  function draw() {
    const state = JSON.stringify([record.codings, record.codes, chosen, hasNewMarks, picking, limit]);
    if (state === drawn) return;
    drawn = state;
    const codings = new Map(record.codings.map((coding) => [keyOf(coding), coding]));
    for (const coding of chosen.filter((coding) => coding.place === null || codings.has(keyOf(coding)))) codings.set(keyOf(coding), coding);
    const [counts, choices] = [new Map(), new Set(chosen.map(keyOf))];
    const placeInLabel = ({ label }) => counts.set(label, (counts.get(label) ?? 0) + 1).get(label);
    const shown = [...codings].filter(([key, coding]) => placeInLabel(coding) <= limit || choices.has(key) || coding.place === null);
    const focused = element.contains(document.activeElement) && document.activeElement.dataset.value;
    fill(element, [
      h("h3", {}, t("codes")),
      codings.size > 0 && h("ol", {}, shown.map(([, coding]) => row(coding))),
      showMore(shown.length, codings.size, showFurther),
      hasNewMarks && h("p.quiet", {}, t("saveToCode")),
      h("div.actions", {}, ["drug", "reaction"].map(adder)),
    ]);
    [...element.querySelectorAll("[data-value]")].find(({ dataset }) => dataset.value === focused)?.focus();
  }
  /** The focus goes to the first of the new rows. */
  function showFurther() {
    const buttons = () => [...element.querySelectorAll(".recode")];
    const before = new Set(buttons().map(({ dataset }) => dataset.value));
    limit *= 4;
    draw();
    buttons().find(({ dataset }) => !before.has(dataset.value))?.focus();
  }
  function show(...latest) {
    [record, chosen, hasNewMarks] = latest;
    draw();
  }
  return { element, show };
}
