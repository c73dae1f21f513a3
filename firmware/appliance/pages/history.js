// Puts a record's changes into words.

import { fieldName, valueWords } from "./case-fields.js";
import { h } from "./dom.js";
import { when } from "./labels.js";
import { conceptName } from "./picker.js";
import { t } from "./staff-words.js";

const SUMMARY_LENGTH = 200;

const describeCaseField = ([path, value]) => `${fieldName(path)}: ${valueWords(path, value)}`;

const describeCode = ({ text, concept }) => `${text} → ${concept ? conceptName(concept) : t("noCode")}`;

function describe(change) {
  const answers = Object.values(change.answers ?? {}).filter(Boolean);
  const raise = (name) => name in change && t(change[name] ? `raised:${name}` : `lowered:${name}`);
  const parts = [
    change.answers && t("answered", answers.join(", ")),
    change.reply?.sms && t("replied", change.reply.sms.to, change.reply.sms.text),
    change.reply && change.reply.delivery !== "waiting" && `SMS: ${t(`delivery:${change.reply.delivery}`)}`,
    raise("urgent"),
    raise("serious"),
    change.verdict && `${t("verdict")}: ${t(`verdict:${change.verdict}`)}`,
    change.state && `${t("state")}: ${t(`state:${change.state}`)}`,
    change.spans && t("marksChanged"),
    change.codes && t("codesChanged", change.codes.map(describeCode).join(", ") || "—"),
    ...Object.entries(change.case ?? {}).map(describeCaseField),
    "sent" in change && t(`sent:${change.sent}`),
    change.note && `“${change.note}”`,
  ];
  return parts.filter(Boolean).join(" · ");
}

/** Some changes, in a line or two. */
export function summary(changes) {
  const each = changes.map((change) => (change.author ? `${change.author}: ${describe(change)}` : describe(change)));
  const characters = Array.from(each.join("; "));
  return characters.slice(0, SUMMARY_LENGTH).join("") + (characters.length > SUMMARY_LENGTH ? "…" : "");
}

export function historyOf(record) {
  const step = (change) =>
    h("li", {}, h("span.quiet", {}, when(change), change.author && ` · ${change.author}`, change.imported && ` · ${t("madeElsewhere")}`), describe(change));
  return record.history.length > 0 && [h("h3", {}, t("history")), h("ol.history", {}, record.history.map(step))];
}
