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

/** `refresh(record)` follows the device. `changed()` is called after a reply. */
export function threadView(opened, member, changed) {
  const [list, obstacle] = [h("div"), h("p.quiet")];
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
  function draw(thread) {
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
  return { element, refresh };
}
