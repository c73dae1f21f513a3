// Downloads an export. For E2B it also says which cases the file holds, and what the others lack.

import { call, request } from "./api.js";
import { button, field, fill, form, h } from "./dom.js";
import { faultList } from "./e2b-faults.js";
import { touch } from "./idle.js";
import { wordsOr } from "./labels.js";
import { t } from "./staff-words.js";

/** How the file of each format ends. */
const ENDINGS = { csv: ".csv", jsonl: ".jsonl", e2b: "-e2b.xml", listing: "-cases.xlsx", analysts: "-analysts.csv" };

const numbers = (cases) => cases.map(({ seq }) => `#${seq}`).join(", ");

async function download(format, encrypt, more = {}) {
  const response = await request("GET", `/v1/export?${new URLSearchParams({ format, encrypt, ...more })}`);
  const href = URL.createObjectURL(await response.blob());
  const name = `tamiz-${new Date().toISOString().slice(0, 10)}${ENDINGS[format]}${encrypt ? ".age" : ""}`;
  h("a", { href, download: name }).click();
  URL.revokeObjectURL(href);
  touch();
}

/** Why no file can be made of a batch, if that is so. */
function obstacle({ lines_to_add: lines, unknown, whole, held_back: heldBack }) {
  if (lines.length > 0) return [t("needsSettings"), lines.map((line) => [h("br"), h("code", { lang: "en" }, line)])];
  if (unknown.length > 0) return t("unknownCase", unknown[0]);
  return whole.length === 0 && t(heldBack.length > 0 ? "noneWhole" : "noneToSend");
}

/** Marks each case as sent, unless it is no longer as the file has it. Gives those that it marked, and the others. */
async function markAsSent(exported) {
  const marked = [];
  for (const report of exported) {
    try {
      await call("PATCH", `/v1/cases/${report.seq}`, { revision: report.revision, sent: true });
      marked.push(report);
    } catch (refusal) {
      if (!["stale", "gone"].includes(refusal.code)) throw refusal;
    }
  }
  return [marked, exported.filter((report) => !marked.includes(report))];
}

export function exportCard(goToCase) {
  const [about, outcome, leftOut] = [h("p", {}, t("exportText")), h("p.outcome", { role: "status" }), h("div.list.held-back")];
  const markSent = h("span");
  function say(words, tone = "") {
    fill(outcome, words).dataset.tone = tone;
    fill(markSent);
  }
  function showHeldBack(cases) {
    const item = ({ seq, faults }) => h("li", {}, button(".item", t("case", seq), () => goToCase(seq)), faultList(faults));
    fill(leftOut, cases.length > 0 && [h("p.warning", {}, t("heldBack", cases.length)), h("ol", {}, cases.map(item))]);
  }
  async function markAll(exported) {
    say(t("saving"), "pending");
    const [marked, changed] = await markAsSent(exported);
    say([marked.length > 0 && t("markedSent", numbers(marked)), " ", changed.length > 0 && t("changedSinceExport", numbers(changed))]);
  }
  async function exportCases(encrypt, choice) {
    const batch = await call("GET", `/v1/export/e2b?${new URLSearchParams(choice)}`);
    showHeldBack(batch.held_back);
    const refusal = obstacle(batch);
    if (refusal) return say(refusal, "refused");
    await download("e2b", encrypt, choice);
    say(`${t("exported")} ${t("casesInFile", numbers(batch.whole))}`);
    fill(markSent, button(".mark-sent", t("markAllSent"), () => markAll(batch.whole)));
  }
  async function submit({ format, encrypt, all, only }) {
    say(null);
    if (format === "e2b") return exportCases(Boolean(encrypt), only ? { case: only } : { all: Boolean(all) });
    await download(format, Boolean(encrypt));
    say(t("exported"));
  }

  const whichCases = h("fieldset.grid", { hidden: true, disabled: true }, [
    field(t("onlyCase"), h("input", { type: "text", name: "only", inputmode: "numeric", pattern: "[0-9]{1,15}" })),
    h("label.check.wide", {}, h("input", { type: "checkbox", name: "all" }), t("alsoSent")),
  ]);
  function choose({ target: { value: format } }) {
    fill(about, wordsOr(`about:${format}`, t("exportText")));
    whichCases.hidden = whichCases.disabled = format !== "e2b";
    say(null);
    showHeldBack([]);
  }
  const format = (value) => h("label", {}, h("input", { type: "radio", name: "format", value, checked: value === "csv" }), t(value));
  return form(".card.export", submit, [
    h("h2", {}, t("export")),
    h("div.segments", { role: "radiogroup", "aria-label": t("export"), onchange: choose }, Object.keys(ENDINGS).map(format)),
    about,
    whichCases,
    h("label.check", {}, h("input", { type: "checkbox", name: "encrypt", checked: true }), t("encrypt")),
    h("p.quiet", {}, t("plainWarning")),
    h("div.actions", {}, h("button.primary", {}, t("export")), outcome, markSent),
    leftOut,
  ]);
}
