// One case. Like a record, it shows the stored form with the member's draft laid over it.

import { call, endsSession, timeLimit } from "./api.js";
import { fieldName } from "./case-fields.js";
import { caseForm } from "./case-form.js";
import { caseBadges } from "./case-labels.js";
import { caseSheet } from "./case-sheet.js";
import { button, fill, form, h, update } from "./dom.js";
import { draftOf, setDraft } from "./drafts.js";
import { faultNotice } from "./e2b-faults.js";
import { changesSince } from "./edits.js";
import { historyOf, summary } from "./history.js";
import { confirmFirst, explain, tell, when } from "./labels.js";
import { preview } from "./marks.js";
import { whenChanged } from "./refresh.js";
import { saveStatus } from "./save-bar.js";
import { t } from "./staff-words.js";

const isSame = (one, other) => JSON.stringify(one ?? null) === JSON.stringify(other ?? null);

/** The fields that differ from `others`. */
const differing = (fields, others) => Object.fromEntries(Object.entries(fields).filter(([path, value]) => !isSame(value, others[path])));

export function caseView({ overview, refresh, goTo, goToRecord, goToCase }, seq) {
  const path = `/v1/cases/${seq}`;
  const [standing, messages, tools, history] = [h("div.badges"), h("div.list"), h("div.actions"), h("div")];
  const e2bFaults = h("div");
  const about = h("div");
  let [stored, isSaving] = [null, false];

  const unsaved = () => draftOf(seq)?.case ?? {};
  function keep(fields, revision = draftOf(seq)?.revision ?? stored.revision) {
    setDraft(seq, Object.keys(fields).length > 0 ? { revision, case: fields } : null);
  }
  function change(fields) {
    const changed = { ...unsaved(), ...fields };
    // During a Save, going back to the stored value is a change too.
    keep(isSaving ? changed : differing(changed, stored.case));
    sayProgress();
  }
  const { outcome, discard, say, sayProgress } = saveStatus(seq, () => {
    fields.draw();
    drawMessages();
  });
  const fields = caseForm(() => ({ ...stored.case, ...unsaved() }), change);

  function drawMessages() {
    const takeOut = ({ id }) => {
      change({ [`messages.${id}`]: null });
      drawMessages();
    };
    const held = stored.messages.filter(({ id }) => unsaved()[`messages.${id}`] !== null);
    const item = (message) => {
      const content = [h("span.preview", { dir: "auto" }, preview(message)), h("span.quiet", {}, `#${message.seq} · `, when(message))];
      const link = button(".item", content, () => goToRecord(message.seq), { "data-value": message.seq });
      return h("li", {}, link, held.length > 1 && button(".plain.remove", t("takeOut"), () => takeOut(message), { "data-value": `out-${message.seq}` }));
    };
    update(messages, h("h2", {}, t("field:messages")), h("ol", {}, held.map(item)));
  }
  function show(latest) {
    if (stored && latest.revision < stored.revision) return;
    const looksOtherwise = !stored || Object.keys(differing({ ...stored.case, ...latest.case }, { ...stored.case, ...unsaved() })).length > 0;
    const hasLostField = stored && Object.keys(stored.case).some((path) => !(path in latest.case));
    stored = latest;
    update(standing, caseBadges(stored), stored.damaged && h("span.badge.unscreened", {}, t("damaged")));
    update(e2bFaults, faultNotice(stored.e2b_faults));
    const twin = (other) => h("p.warning", {}, t("sharesMessage"), button(".plain", t("case", other), () => goToCase(other), { "data-value": other }));
    update(about, stored.site_seq && h("p.quiet", {}, t("numberAtSite", stored.site, stored.site_seq)), stored.shares_with.map(twin));
    update(history, historyOf(stored));
    update(tools, [
      stored.due ? button(".mark-sent", t("markSent"), () => save({ sent: true })) : button(".plain", t("notSentAfterAll"), () => save({ sent: false })),
      button(".print", t("print"), () => (draftOf(seq) ? tell(t("saveFirst")) : print())),
      overview().role === "manager" && button(".plain.erase", t("erase"), askToErase),
    ]);
    drawMessages();
    if (looksOtherwise || hasLostField) fields.draw();
  }

  async function showRefusal(refusal, revision) {
    if (endsSession(refusal)) throw refusal;
    if (refusal.field) {
      fields.focus(refusal.field);
      return say(t(refusal.field === "patient.age" ? "wrongAge" : "wrongDate", fieldName(refusal.field)), "refused");
    }
    if (refusal.code !== "stale") return say(t("notSavedBecause", explain(refusal)), "refused");
    // Once the member has been told what came first, their next Save overrules it.
    show(await call("GET", path, undefined, timeLimit()));
    keep(differing(unsaved(), stored.case), stored.revision);
    say(t("conflict", summary(changesSince(stored, revision))), "refused");
  }
  async function save(more) {
    const edit = { revision: stored.revision, ...draftOf(seq), ...more };
    if (isSaving) return;
    if (!edit.case && !more) return say(t("unchanged"));
    isSaving = true;
    say(t("saving"), "pending");
    try {
      const saved = await call("PATCH", path, edit, timeLimit());
      show(saved);
      const typedSince = Object.entries(unsaved()).filter(([path, value]) => !(path in (edit.case ?? {})) || !isSame(value, edit.case[path]));
      keep(differing(Object.fromEntries(typedSince), stored.case), stored.revision);
      sayProgress(t("saved"));
      refresh();
    } catch (refusal) {
      await showRefusal(refusal, edit.revision);
    } finally {
      isSaving = false;
    }
  }
  function leave() {
    setDraft(seq, null);
    goTo({ view: "cases" });
  }
  function askToErase() {
    const erase = () => call("DELETE", `${path}?revision=${stored.revision}`, undefined, timeLimit()).then(leave);
    confirmFirst(t("eraseCaseTitle"), `${t("eraseCaseText")} ${t("eraseText")}`, t("eraseForGood"), erase);
  }

  const bar = h("div.save-bar", {}, h("div.actions", {}, h("button.primary", {}, t("save")), discard), outcome);
  const title = h("div.title", {}, h("h1", {}, t("case", seq)), standing, button(".plain.close", t("allCases"), () => goTo({ view: "cases" })));
  const body = h("div.case-body");
  const load = whenChanged(async () => {
    const isFirst = !stored;
    try {
      show(await call("GET", path));
    } catch (refusal) {
      if (refusal.code !== "gone") throw refusal;
      leave();
      return tell(t("caseErased", seq));
    }
    if (!isFirst) return;
    fill(body, form(".case-edit", () => save(), fields.element, bar), e2bFaults, tools, messages, history);
    sayProgress();
  });
  return { element: h("div.page.case", {}, title, about, body, caseSheet(() => stored)), refresh: () => load([overview().stamp, overview().now.time.slice(0, 13)].join()) };
}
