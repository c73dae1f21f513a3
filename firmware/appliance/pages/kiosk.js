// The kiosk: write, answer a few questions, done. All that it knows of a person is in `visit`.

import { call, screens } from "./api.js";
import { PRIVATE, button, closeDialogs, dialog, field, fill, form, h } from "./dom.js";
import { drawHeader, show, start, status } from "./frame.js";
import { touch, watchIdle } from "./idle.js";
import { isKeyboardOpen, nextField } from "./keyboard.js";
import { t } from "./kiosk-words.js";
import { language, setLanguage } from "./language.js";

const SLOW_MS = 2000;
const SEND_MS = 30_000;
const WARNING_SECONDS = 20;
const DONE_SECONDS = 30;

let visit;

const hasAnswers = () => Object.values(visit.answers).some((answer) => answer.trim());
const isUnderWay = () => visit.step !== write || visit.text !== "";

function post(options) {
  const answers = visit.step === questions ? visit.answers : undefined;
  return call("POST", "/v1/kiosk", { id: visit.id, text: visit.text, lang: language(), answers }, options);
}

/** Whoever leaves their answers unsent may have run for help, so those are sent as the visit ends. */
function clear() {
  if (visit?.step === questions && hasAnswers()) post({ keepalive: true }).catch(() => {});
  const id = crypto.getRandomValues(new Uint32Array(4)).join("-");
  visit = { id, step: write, text: "", answers: { medicine: "", patient: "", contact: "" } };
  closeDialogs();
  setLanguage(status.language);
  draw();
}

function draw() {
  drawHeader(draw, staffLink(".staff", t("staff")));
  drawStatus();
  const danger = h("section.danger", { role: "alert" }, h("h1", {}, t("dangerTitle")), h("p", {}, dangerWords()));
  // A message that the device has not answered may not have been read at all, whatever it said.
  const caution = visit.unanswered && h("p.warning", { role: "alert" }, t("ifSerious"), " ", h("strong", {}, dangerWords()));
  show(h("div.sheet", {}, visit.urgent ? danger : caution, visit.step()));
}

function drawStatus() {
  const banner = status.urgent_waiting > 0 && staffLink("", t("urgentWaiting"));
  const attention = status.needs_attention === true && staffLink(".attention", t("needsAttention"));
  fill(document.getElementById("banner"), banner || attention);
}

/** Following it ends the visit, so during one it asks first. */
function staffLink(selector, words) {
  const onclick = (event) => {
    if (!isUnderWay()) return;
    event.preventDefault();
    const leave = button("", t("toStaff"), () => location.assign("/staff"), { disabled: visit.sending });
    dialog(t("forStaff"), h("p", {}, t("endsVisit")), button(".primary", t("goBack"), closeDialogs), leave);
  };
  // The field keeps the focus, so that typing goes on after "Back to my message".
  const onmousedown = (event) => event.preventDefault();
  return h(`a${selector}`, { href: "/staff", onclick, onmousedown }, words);
}

const dangerWords = () => status.danger[language()] ?? t("dangerTitle");

/** Under a danger sign, nothing else is the page's main heading. */
const heading = (key) => h(`${visit.urgent ? "h2" : "h1"}.title`, {}, t(key));

/** Sends this step's form, which is locked meanwhile. It leads on to `next`, or stays with all that was typed. */
async function send(next) {
  const sent = visit;
  const update = (changes) => {
    Object.assign(sent, changes);
    if (sent !== visit) return;
    touch();
    closeDialogs();
    draw();
  };
  update({ sending: true, failure: null });
  const slow = setTimeout(() => update({ unanswered: true }), SLOW_MS);
  const outcome = await post({ signal: AbortSignal.timeout(SEND_MS) }).then(
    ({ urgent, ask_medicine }) => ({ urgent, step: next, unanswered: false, askMedicine: sent.askMedicine ?? ask_medicine }),
    ({ urgent, code }) => ({ urgent, unanswered: true, failure: code === "too-large" ? "tooLarge" : "failed" }),
  );
  clearTimeout(slow);
  update({ ...outcome, sending: false, urgent: sent.urgent || outcome.urgent });
}

/** The words above a form. While it is being sent, or after that has failed, they say so. */
function introduction(title, lead, failedTitle) {
  if (visit.failure) return h("div.failed", {}, heading(failedTitle), " ", h("p", {}, t(visit.failure)));
  return [heading(visit.sending ? "sending" : title), h("p.lead", {}, t(visit.sending ? "notSavedYet" : lead))];
}

/** A step's fields, with a button that sends them and another that leaves them. */
function stepForm(selector, submit, fields, leaveWords, leave) {
  const locked = { disabled: visit.sending };
  const primary = h("button.primary", locked, t(visit.failure ? "retry" : "send"));
  const other = visit.failure ? button("", t("finish"), clear) : button("", leaveWords, leave, locked);
  return form(selector, submit, h("div.fields", {}, fields), h("div.actions", {}, primary, other));
}

function write() {
  const oninput = (event) => (visit.text = event.target.value);
  const state = { value: visit.text, disabled: visit.sending, autofocus: !visit.sending && !visit.failure };
  const text = h("textarea", { ...PRIVATE, ...state, name: "text", rows: 5, required: true, oninput });
  const submit = () => (visit.text.trim() ? send(questions) : text.focus());
  return [
    introduction("title", "intro", "failedTitle"),
    stepForm(".write", submit, field(t("text"), text), t("clear"), clear),
    !visit.unanswered && h("p.quiet", {}, t("emergency")),
  ];
}

function question(name) {
  const oninput = (event) => (visit.answers[name] = event.target.value);
  const onkeydown = (event) => {
    if (event.key !== "Enter" || event.isComposing) return;
    event.preventDefault();
    nextField(event.target);
  };
  const state = { value: visit.answers[name], disabled: visit.sending };
  const input = h("input", { ...PRIVATE, ...state, type: "text", name, maxlength: 1000, oninput, onkeydown });
  return field(t(name), input, t(`${name}Hint`));
}

/** Skip leaves out the questions that are still empty, and nothing that was typed. */
function questions() {
  const finish = () => {
    if (hasAnswers()) return send(done);
    Object.assign(visit, { step: done, failure: null });
    draw();
  };
  const asked = [...(visit.askMedicine ? ["medicine"] : []), "patient", "contact"];
  return [
    introduction("questionsTitle", "questionsIntro", "answersFailedTitle"),
    stepForm(".questions", finish, asked.map(question), t("skip"), finish),
  ];
}

function done() {
  const advice = !visit.urgent && h("p.lead", {}, t("done"));
  return [heading("doneTitle"), advice, h("div.actions", {}, button(".primary.finish", t("finish"), clear))];
}

function whenIdle(seconds) {
  const isAsNew = !isUnderWay() && language() === status.language && !isKeyboardOpen();
  if (isAsNew || visit.sending) return;
  const brief = visit.step === done && !visit.urgent;
  const limit = brief ? Math.min(DONE_SECONDS, status.idle_seconds) : status.idle_seconds;
  const warns = visit.step !== done && seconds > Math.max(limit - WARNING_SECONDS, limit / 2);
  if (seconds > limit) clear();
  else if (warns && !document.querySelector("dialog")) {
    dialog(t("stillThere"), h("p", {}, t("willClear")), button(".primary", t("stay"), closeDialogs));
  }
}

screens.postMessage("kiosk");
await start(drawStatus);
clear();
watchIdle(whenIdle);
addEventListener("pagehide", clear);
