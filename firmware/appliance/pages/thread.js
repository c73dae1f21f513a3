// A person's messages and the replies to them, with the box for the next reply.

import { call, timeLimit } from "./api.js";
import { h, update } from "./dom.js";
import { explain, when } from "./labels.js";
import { replyBox } from "./reply-box.js";
import { t } from "./staff-words.js";

const RETRY_MS = 2000;
const FAILURES = ["failed", "lost", "over-limit"];

/** What the queue says of a record's SMS. `answers` holds the numbers of the messages that answer a reply. */
export function replyBadges(record, answers) {
  const latest = record.history.findLast(({ reply }) => reply)?.reply;
  return [
    answers.includes(record.seq) && h("span.badge.flagged", {}, t("answerBadge")),
    FAILURES.includes(latest?.delivery) && h("span.badge.unscreened", {}, t("unsentBadge")),
  ];
}

/** `lead` belongs above the message. `refresh(record)` follows the device. `changed()` is called after a reply. */
export function threadView(opened, member, changed) {
  const [lead, list, obstacle] = [h("div"), h("div"), h("p.quiet")];
  const box = replyBox(opened.seq, member, (thread) => {
    loads++;
    draw(thread);
    changed();
  });
  const element = h("section.thread", { hidden: true }, h("h3", {}, t("thread")), list, obstacle);
  /** It counts the requests, so that a late answer to an earlier one is dropped. */
  let loads = 0;

  function turn({ seq, text, reply, ...time }) {
    const who = reply ? (reply.author ?? t("automatic")) : t(seq === opened.seq ? "thisMessage" : "message", seq);
    const tone = FAILURES.includes(reply?.delivery) ? "refused" : reply?.delivery === "sent" ? "" : "pending";
    return h(reply ? "li.ours" : "li", {}, [
      h("span.quiet", {}, who, " · ", when(time)),
      h("span.words", { dir: "auto" }, text),
      reply && h("span.outcome", { "data-tone": tone }, t(`delivery:${reply.delivery}`)),
    ]);
  }
  /** What staff must know before they read the message: what it answers, and what its sender has not been told. */
  function drawLead({ turns }) {
    const place = turns.findIndex(({ seq, reply }) => seq === opened.seq && !reply);
    const [question, replies] = [turns[place - 1], turns.slice(place + 1).filter(({ reply }) => reply)];
    const isUnanswered = opened.channel === "sms" && opened.urgent && !opened.site_seq && replies.every(({ reply }) => FAILURES.includes(reply.delivery));
    update(lead, [
      question?.reply && !FAILURES.includes(question.reply.delivery) && h("p.quiet", { dir: "auto" }, t("afterOurs", question.text)),
      isUnanswered ? h("p.warning", {}, t("dangerUnanswered")) : FAILURES.includes(replies.at(-1)?.reply.delivery) && h("p.warning", {}, t("unsentBadge")),
    ]);
  }
  function draw(thread) {
    drawLead(thread);
    const hasOthers = thread.turns.length > 1;
    // A site that has no SMS need not read so under each message.
    element.hidden = !hasOthers && ["no-service", "imported"].includes(thread.obstacle);
    const omitted = thread.omitted > 0 && h("p.quiet", {}, t("threadOmitted", thread.omitted));
    update(list, omitted, hasOthers && h("ol", {}, thread.turns.map(turn)));
    update(obstacle, thread.obstacle && explain({ code: "reply-refused", reason: thread.obstacle }));
    if (thread.obstacle) return box.element.remove();
    box.show(thread);
    if (!element.contains(box.element)) element.append(box.element);
  }
  async function refresh(record) {
    if (record.sender_key == null && !record.history.some(({ reply }) => reply)) return;
    const mine = ++loads;
    const thread = await call("GET", `/v1/threads/${record.seq}`, undefined, timeLimit()).catch(() => null);
    if (mine !== loads) return;
    if (thread) draw(thread);
    else setTimeout(() => mine === loads && element.isConnected && refresh(record), RETRY_MS);
  }

  refresh(opened);
  return { lead, element, refresh, remind: box.remind };
}
