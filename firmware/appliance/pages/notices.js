// The device's notices, each with what to do about it.

import { call, timeLimit } from "./api.js";
import { button, h } from "./dom.js";
import { technicalDetail, wordsOr } from "./labels.js";
import { t } from "./staff-words.js";

/** Their detail names the wrong lines, so it is part of what they say. */
const NAMING_LINES = ["settings", "danger-signs", "terms"];

/** The list can be folded, since some notices stand for days. It is drawn open again whenever it changes. */
export function noticeList(notices, { refresh, goToRecord }) {
  const notice = ({ id, kind, detail, record, lost, dismissible }) => {
    const acknowledge = () => call("DELETE", `/v1/notices/${encodeURIComponent(id)}`, undefined, timeLimit()).then(refresh);
    const words = [wordsOr(`notice:${kind}`, t("notice:unknown")), lost != null && ` ${t("lost", lost)}`];
    return h("li.notice", { "data-kind": kind }, [
      h("div", {}, words, " ", NAMING_LINES.includes(kind) ? h("code", { lang: "en" }, detail) : technicalDetail(detail)),
      record != null && button(".plain", t("message", record), () => goToRecord(record), { "data-value": `open-${id}` }),
      dismissible && button(".understood", t("understood"), acknowledge, { "data-value": id }),
    ]);
  };
  const list = h("ol", { tabindex: 0, "data-value": "list" }, notices.map(notice));
  return notices.length > 0 && h("details", { open: true }, h("summary", {}, t("notices", notices.length)), list);
}
