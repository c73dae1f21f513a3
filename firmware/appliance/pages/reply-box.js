// The box in which a reply is typed.
//
// The device keeps a copy of what is typed, which outlasts this page. This page's outlasts a restart of the device.

import { call, endsSession, timeLimit } from "./api.js";
import { PRIVATE, form, h, update } from "./dom.js";
import { explain } from "./labels.js";
import { whenChanged } from "./refresh.js";
import { t } from "./staff-words.js";

/** What is typed and not sent, as `{ id, text }`, by member and record. */
const drafts = new Map();

/** The device sends one SMS for each id, so each wording has its own. */
function draftOf(text) {
  const bytes = [...crypto.getRandomValues(new Uint8Array(16))];
  return { id: bytes.map((byte) => byte.toString(16).padStart(2, "0")).join(""), text };
}

const isSent = (draft, { turns }) => turns.some(({ reply }) => reply?.id.replaceAll("-", "") === draft.id.replaceAll("-", ""));

/** `show(thread)` takes in the thread as it now is. `sent(thread)` is called once the device has taken a reply. */
export function replyBox(seq, member, sent) {
  const [path, key] = [`/v1/threads/${seq}`, JSON.stringify([member, seq])];
  let [thread, parts, reminded] = [null, 0, null];
  const typed = () => ({ ...drafts.get(key), to: thread.to });

  const keepOnDevice = whenChanged(async () => {
    ({ parts } = await call("PUT", `${path}/draft`, typed(), timeLimit()));
    drawLength();
  });
  /** If this fails, so does the page's own next request, and that is reported. */
  const keep = () => keepOnDevice(drafts.get(key).id).catch(() => {});

  function type(text) {
    drafts.set(key, draftOf(text));
    update(outcome);
    keep();
  }
  function drawLength() {
    const tooLong = parts > thread.max_parts && "too-long";
    const reason = tooLong || (Math.max(parts, 1) > thread.parts_left && "limit");
    const warning = reason && h("strong", {}, " ", explain({ code: "reply-refused", reason }));
    update(length, parts > 0 && t("replyParts", parts, thread.parts_left), warning);
  }
  function show(latest) {
    const isFirst = thread === null;
    thread = latest;
    if (!drafts.has(key)) drafts.set(key, thread.draft ?? draftOf(""));
    if (isSent(drafts.get(key), thread)) type("");
    else if (isFirst && drafts.get(key).text) keep();
    if (text.value.toWellFormed() !== drafts.get(key).text) text.value = drafts.get(key).text;
    update(label, t("replyTo", thread.to), h("small", {}, " ", t("replyHint")));
    drawLength();
  }
  async function send() {
    if (!text.value.trim()) return text.focus();
    try {
      sent(await call("POST", path, typed(), timeLimit()));
    } catch (refusal) {
      if (endsSession(refusal)) throw refusal;
      update(outcome, t(refusal.code === "offline" ? "replyMayBeSent" : "replyNotSent", explain(refusal)));
      outcome.scrollIntoView({ block: "nearest" });
    }
  }
  /** Points out a reply that is typed and not sent, once for each wording. Returns whether it did. */
  function remind() {
    if (!text.isConnected || !text.value.trim() || reminded === text.value) return false;
    reminded = text.value;
    update(outcome, t("replyStillUnsent"));
    outcome.scrollIntoView({ block: "center" });
    return true;
  }

  // Ctrl+Enter would otherwise save the record and leave it.
  const onkeydown = (event) => event.stopPropagation();
  const text = h("textarea", { ...PRIVATE, name: "reply", rows: 2, dir: "auto", onkeydown, oninput: () => type(text.value.toWellFormed()) });
  const [label, length] = [h("span"), h("span.quiet.length")];
  const outcome = h("p.outcome", { role: "status", "data-tone": "refused" });
  const actions = h("div.actions", {}, h("button.primary", {}, t("sendReply")), length);
  return { element: form(".reply", send, h("label.field", {}, label, text), actions, outcome), show, remind };
}
