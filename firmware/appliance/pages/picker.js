// Choosing by search. It stands in the page and not in a dialog, which would put the keyboard on the screen out of reach.

import { call, timeLimit } from "./api.js";
import { PRIVATE, button, fill, h } from "./dom.js";
import { language } from "./language.js";
import { t } from "./staff-words.js";

const TYPING_PAUSE_MS = 150;

/** A concept's everyday name in the page's language. */
export const conceptName = (concept) => concept[language()] ?? concept.name;

/** A concept's name and code, or the words for having none. */
export const conceptWords = (concept) =>
  concept ? [conceptName(concept), " ", h("span.quiet", {}, concept.id)] : h("span.quiet", {}, t("noCode"));

/** `search(query)` resolves to choices, each `[words, choose]`. `others` are choices that are always there. */
export function picker({ label, query, search, others }) {
  const found = h("div.choices", { "aria-live": "polite" });
  const choice = ([words, choose]) => button(".choice", words, choose);
  let timer;
  async function look() {
    const typed = input.value;
    const choices = await search(typed);
    if (typed === input.value) fill(found, choices.length > 0 ? choices.map(choice) : h("p.quiet", {}, typed && t("nothingFound")));
  }
  function oninput() {
    clearTimeout(timer);
    timer = setTimeout(look, TYPING_PAUSE_MS);
  }
  const onkeydown = (event) => event.key === "Enter" && event.preventDefault();
  const input = h("input", { ...PRIVATE, type: "search", value: query, "aria-label": label, placeholder: label, oninput, onkeydown });
  look();
  queueMicrotask(() => input.select());
  return h("div.picker", {}, input, found, h("div.actions", {}, others.map(([words, choose]) => button(".plain", words, choose))));
}

/** Searches the terminology. `choose` gets a concept, or null for no code. */
export function conceptPicker({ label, query, choose, cancel, needsCode = false }) {
  async function search(q) {
    const concepts = await call("GET", `/v1/concepts?${new URLSearchParams({ label, q })}`, undefined, timeLimit());
    return concepts.map((concept) => [conceptWords(concept), () => choose(concept)]);
  }
  const others = [!needsCode && [t("noCode"), () => choose(null)], [t("cancel"), cancel]].filter(Boolean);
  return picker({ label: t("searchTerminology"), query, search, others });
}
