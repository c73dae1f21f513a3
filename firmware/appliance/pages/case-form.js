// Draws a case's form.

import { SECTIONS, SERIOUSNESS, choiceName, fieldName, reasonName, rowsOf } from "./case-fields.js";
import { PRIVATE, button, field, fill, h } from "./dom.js";
import { conceptPicker, conceptWords } from "./picker.js";
import { t } from "./staff-words.js";

/** What makes a new row exist before anything is typed into it. */
const NEW_ROW = { drugs: { role: "suspect" }, reactions: { words: "" } };

/** `current()` gives the fields as they now stand, and `change(fields)` takes those that the member has changed. */
export function caseForm(current, change) {
  const element = h("div.case-form");
  /** The fields as they stood when the form was drawn. Asking `current()` for each of thousands would be slow. */
  let drawn = {};

  function textField(path, kind) {
    const parse = (typed) => (kind === "number" && /^\d+$/.test(typed) ? Number(typed) : typed || null);
    const oninput = ({ target }) => change({ [path]: parse(target.value.toWellFormed().trim()) });
    const hints = { number: { inputmode: "numeric" }, date: { placeholder: t("dateForm") } }[kind];
    return field(fieldName(path), h("input", { ...PRIVATE, ...hints, type: "text", name: path, dir: "auto", value: drawn[path] ?? "", oninput }));
  }
  function choiceField(path, values) {
    const options = values.map((value) => h("option", { value: String(value), selected: value === (drawn[path] ?? null) }, choiceName(value)));
    return field(fieldName(path), h("select", { name: path, onchange: ({ target }) => change({ [path]: values[target.selectedIndex] }) }, options));
  }
  function reasonsField(path) {
    const onchange = () => {
      const ticked = [...boxes.querySelectorAll(":checked")].map(({ value }) => value);
      change({ [path]: ticked.length > 0 ? ticked : null });
    };
    const box = (value) => h("label.check", {}, h("input", { type: "checkbox", name: path, value, checked: drawn[path]?.includes(value) }), reasonName(value));
    const boxes = h("fieldset.wide", { onchange }, h("legend", {}, fieldName(path)), h("div.checks", {}, SERIOUSNESS.map(box)));
    return boxes;
  }
  function conceptField(path, label, wordsPath) {
    const holder = h("div.field");
    function draw(concept) {
      holder.classList.remove("wide");
      fill(holder, h("span", {}, fieldName(path)), button(".concept", conceptWords(concept), pick, { name: path }));
      return holder;
    }
    const close = () => draw(current()[path]).querySelector("button").focus();
    function choose(concept) {
      change({ [path]: concept });
      close();
    }
    function pick() {
      holder.classList.add("wide");
      holder.lastChild.replaceWith(conceptPicker({ label, query: current()[wordsPath] ?? "", choose, cancel: close }));
    }
    return draw(drawn[path]);
  }
  function fieldsAt(prefix, kinds) {
    const control = ([name, kind]) => {
      const path = `${prefix}.${name}`;
      if (Array.isArray(kind)) return choiceField(path, kind);
      if (kind === "reasons") return reasonsField(path);
      return name === "concept" ? conceptField(path, kind, `${prefix}.${Object.keys(kinds)[0]}`) : textField(path, kind);
    };
    return h("div.grid", {}, Object.entries(kinds).map(control));
  }

  function rows(section) {
    const kinds = SECTIONS[section];
    const setRow = (row, values) => change(Object.fromEntries(Object.entries(values).map(([name, value]) => [`${row}.${name}`, value])));
    function add() {
      const row = `${section}.${Math.max(Date.now(), ...rowsOf(current(), section).map((other) => Number(other.split(".")[1]) + 1 || 0))}`;
      setRow(row, NEW_ROW[section]);
      draw(`${row}.${Object.keys(kinds)[0]}`);
    }
    function remove(row) {
      setRow(row, Object.fromEntries(Object.keys(kinds).map((name) => [name, null])));
      draw(`add-${section}`);
    }
    const drawRow = (row, index) =>
      h("fieldset.row", {}, h("legend", {}, t(`row:${section}`, index + 1)), fieldsAt(row, kinds), button(".plain.remove", t("remove"), () => remove(row)));
    return [rowsOf(drawn, section).map(drawRow), button(".add", t(`add:${kinds.concept}`), add, { name: `add-${section}` })];
  }
  function narrative() {
    const oninput = ({ target }) => change({ narrative: target.value.toWellFormed() || null });
    return h("textarea", { ...PRIVATE, name: "narrative", rows: 4, dir: "auto", "aria-label": fieldName("narrative"), value: drawn.narrative ?? "", oninput });
  }

  /** The focus goes to the control of this name, which at first is the one that has it. */
  function draw(focused = element.contains(document.activeElement) ? document.activeElement.name : null) {
    drawn = current();
    const card = (name, ...content) => h(`section.card.of-${name}`, {}, h("h2", {}, t(`section:${name}`)), content);
    fill(element, [
      card("patient", fieldsAt("patient", SECTIONS.patient)),
      card("reporter", fieldsAt("reporter", SECTIONS.reporter), h("div.grid", {}, textField("received", "date"))),
      card("drugs", rows("drugs")),
      card("reactions", rows("reactions")),
      card("narrative", narrative()),
    ]);
    focus(focused);
  }
  const focus = (name) => [...element.querySelectorAll("[name]")].find((control) => control.name === name)?.focus();
  return { element, draw, focus };
}
