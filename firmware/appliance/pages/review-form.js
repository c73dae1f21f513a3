// The form that changes a record. It shows the record with the member's draft laid over it, so nothing that happens
// to the record can undo their work.

import { call, endsSession, timeLimit } from "./api.js";
import { codesEditor } from "./codes.js";
import { PRIVATE, field, form, h } from "./dom.js";
import { draftOf, setDraft } from "./drafts.js";
import { changesSince, isEmpty, remainder, storedFields, without } from "./edits.js";
import { summary } from "./history.js";
import { STATES, explain, tell } from "./labels.js";
import { editor } from "./marks.js";
import { saveStatus } from "./save-bar.js";
import { t } from "./staff-words.js";

const RAISES = ["urgent", "serious"];

const group = (name, ...controls) => h("fieldset", {}, h("legend", {}, t(name)), h("div.segments", {}, controls));

/** The second tap of a double tap would overrule a refusal, or skip the next record, before anyone had read it. */
function ignoreSecondTap(event) {
  if (event.detail > 1) event.preventDefault();
}

/**
 * `show(record)` takes in a later state of the record.
 *
 * After a Save, `changed(record)` is called, and `next()` if the member asked to go on. `remark` is said at first.
 */
export function reviewForm(opened, { member, labels, remark, changed, next }) {
  const [seq, path] = [opened.seq, `/v1/messages/${opened.seq}`];
  let record = opened;
  /** The latest revision that the member is known to have read. A change by someone else does not move it. */
  let revision = draftOf(seq)?.revision ?? record.revision;
  let isSaving = false;
  /** The device's news of an SMS is nobody else's change, unless it reopens the record. */
  const isOwn = ({ author, imported, reply, state }) => (author === member && !imported) || Boolean(reply && !author && !state);
  const draft = () => draftOf(seq) ?? { revision };

  function setRevised(revised) {
    revision = revised.revision;
    setDraft(seq, revised);
  }
  function change(fields) {
    const edited = { ...draft(), ...fields };
    // During a Save, going back to the stored value is a change too.
    setDraft(seq, without(edited, isSaving ? { note: "" } : storedFields(record)));
    sayProgress();
  }
  const { outcome, discard, say, sayProgress } = saveStatus(seq, () => {
    draw();
    note.focus({ preventScroll: true });
  });

  function draw() {
    const fields = { ...storedFields(record), ...draft() };
    for (const name of ["verdict", "state"]) {
      for (const radio of element.elements[name]) radio.checked = radio.value === fields[name];
    }
    for (const name of RAISES) {
      const foundByDevice = record[name] && !record[`raised_${name}`];
      Object.assign(element.elements[name], { checked: foundByDevice || fields[name], disabled: foundByDevice });
    }
    if (note.value !== fields.note) note.value = fields.note;
    marks.show(record, fields.spans);
    codes.show(record, fields.codes, "spans" in draft());
  }
  function show(latest) {
    record = latest;
    const unseen = changesSince(record, revision);
    // These are Saves whose answers have not come, or never will.
    const areOwn = unseen.every(isOwn);
    if (unseen.length > 0 && areOwn) setRevised(remainder(draft(), unseen, record));
    draw();
    if (areOwn && unseen.every(({ reply }) => reply)) return;
    if (areOwn) sayProgress(t("saved"));
    else say(t("changedMeanwhile", summary(unseen)), "pending");
  }

  /** Resolves to whether the member has nothing more to read or to save here. */
  async function send(edit) {
    let saved;
    try {
      saved = await call("PATCH", path, edit, timeLimit());
    } catch (refusal) {
      if (refusal.code !== "stale" || !element.isConnected) throw refusal;
      await showConflict();
      return false;
    }
    // If the revision has moved, `show` has seen this edit arrive already.
    if (draft().revision === edit.revision) setRevised(remainder(draft(), [edit], saved));
    changed(saved);
    draw();
    const merged = changesSince(saved, edit.revision).filter((other) => !isOwn(other));
    sayProgress(merged.length > 0 ? `${t("saved")} ${t("changedMeanwhile", summary(merged))}` : t("saved"));
    return merged.length === 0 && !draftOf(seq);
  }
  /** Once the member has been told what came first, their next Save overrules it. */
  async function showConflict() {
    const latest = await call("POST", `${path}/open`, undefined, timeLimit());
    const unseen = changesSince(latest, revision);
    const rest = remainder(draft(), unseen.filter(isOwn), latest);
    setRevised({ ...rest, ...(rest.spans && { spans: { ...latest.spans, ...rest.spans } }) });
    changed(latest);
    say(t("conflict", summary(unseen)), "refused");
  }
  function showRefusal(refusal) {
    if (endsSession(refusal)) throw refusal;
    if (element.isConnected) say(t("notSavedBecause", explain(refusal)), "refused");
    else tell(t("otherNotSaved", seq, explain(refusal)));
  }
  async function save({ then }) {
    const edit = without({ ...draft(), note: draft().note?.trim() ?? "" }, storedFields(record));
    if (isEmpty(edit)) {
      setDraft(seq, null);
      draw();
      return then === "next" ? next() : say(t("unchanged"));
    }
    isSaving = true;
    say(t("saving"), "pending");
    const isDone = await send(edit).catch(showRefusal).finally(() => (isSaving = false));
    if (isDone && then === "next") await next(t("otherSaved", seq));
  }

  const radio = (name) => (value) =>
    h("label", {}, h("input", { type: "radio", name, value, onchange: () => change({ [name]: value }) }), t(`${name}:${value}`));
  const raise = (name) =>
    h("label", {}, h("input", { type: "checkbox", name, onchange: ({ target }) => change({ [name]: target.checked }) }), t(name));
  const marks = editor(record, labels, (spans) => {
    change({ spans });
    draw();
  });
  const codes = codesEditor((chosen) => {
    change({ codes: chosen });
    draw();
  });
  const note = h("textarea", { ...PRIVATE, name: "note", rows: 2, dir: "auto", oninput: () => change({ note: note.value.toWellFormed() }) });
  const saveAndNext = h("button.next", { name: "then", value: "next", title: t("nextKeys"), "aria-keyshortcuts": "Control+Enter" }, t("saveAndNext"));
  const element = form(".review", save, [
    marks.element,
    h("div.decide", {}, [
      group("verdict", ["yes", "no", "unsure"].map(radio("verdict"))),
      group("state", STATES.map(radio("state"))),
      group("raise", RAISES.map(raise)),
    ]),
    field(t("note"), note),
    codes.element,
    h("div.save-bar", { onclick: ignoreSecondTap }, h("div.actions", {}, h("button.primary", {}, t("save")), saveAndNext, discard), outcome),
  ]);

  sayProgress(remark);
  show(record);
  return { element, show, saveAndNext: () => element.requestSubmit(saveAndNext) };
}
