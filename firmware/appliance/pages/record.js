// One record, open for review.

import { call, timeLimit } from "./api.js";
import { button, h, update } from "./dom.js";
import { historyOf } from "./history.js";
import { badges, confirmFirst, when } from "./labels.js";
import { casesOf } from "./record-cases.js";
import { reviewForm } from "./review-form.js";
import { signName } from "./sign-names.js";
import { t } from "./staff-words.js";
import { threadView } from "./thread.js";

function facts(record) {
  const known = Object.entries({
    signs: record.urgent_reasons?.map(signName).join(", "),
    outcomes: record.predicted?.serious_reasons?.map((reason) => t(`flag:${reason}`)).join(", "),
    site: record.site_seq && t("numberAtSite", record.site, record.site_seq),
    sender: record.sender,
    ...record.answers,
    received: record.received,
  });
  const row = (name, value) =>
    [h("dt", {}, name), h("dd", { dir: "auto" }, typeof value === "string" ? value : JSON.stringify(value))];
  const rows = [
    ...known.filter(([, value]) => value).map(([name, value]) => row(t(name), value)),
    ...Object.entries(record.extra ?? {}).map(([name, value]) => row(name, value)),
  ];
  return rows.length > 0 && h("dl", {}, rows);
}

/** `show(record)` takes in a later state of the record. The options that are not named here go to the form. */
export function recordView(opened, { isManager, close, erased, saved, showSender, goToCase, ...options }) {
  const [badgeRow, about, tools, history] = [h("span.badges"), h("div.about"), h("div.actions"), h("div")];
  let record = opened;

  function askToErase() {
    const path = `/v1/messages/${record.seq}?revision=${record.revision}`;
    const erase = (more = "") => call("DELETE", path + more, undefined, timeLimit()).then(erased);
    const askAboutCases = (refusal) => {
      if (refusal.code !== "in-case") throw refusal;
      const numbers = refusal.cases.map((seq) => `#${seq}`).join(", ");
      confirmFirst(t("eraseWithCasesTitle"), t("eraseWithCasesText", numbers), t("eraseForGood"), () => erase("&with_cases=true"));
    };
    confirmFirst(t("eraseTitle"), t("eraseText"), t("eraseForGood"), () => erase().catch(askAboutCases));
  }
  function draw() {
    const origin = [t(`channel:${record.channel}`), " · ", when(record), record.model && ` · ${record.model}`];
    update(badgeRow, badges(record));
    update(about, h("p.quiet", {}, origin), record.damage != null && h("p.warning", {}, t("damage")), facts(record));
    update(tools, [
      record.sender_key != null && button(".plain.of-sender", t("allOfSender"), () => showSender(record)),
      isManager && button(".plain.erase", t("erase"), askToErase),
    ]);
    update(history, historyOf(record));
  }
  function show(latest) {
    thread.refresh(latest);
    if (latest.revision <= record.revision) return;
    record = latest;
    draw();
    review.show(record);
  }
  const changed = (latest) => {
    show(latest);
    saved();
  };
  const onkeydown = (event) => {
    if (event.key !== "Enter" || !(event.ctrlKey || event.metaKey)) return;
    event.preventDefault();
    review.saveAndNext();
  };

  const next = (remark) => thread.remind() || options.next(remark);
  const review = reviewForm(record, { ...options, changed, next });
  const thread = threadView(record, options.member, saved);
  const title = h("div.title", {}, h("h2", { tabindex: -1 }, t("message", record.seq)), badgeRow, button(".plain.close", t("close"), close));
  draw();
  return { element: h("article.record", { onkeydown }, title, about, thread.lead, review.element, thread.element, casesOf(record, goToCase), tools, history), show };
}
