// The cases that a message is in, and the ways to put it into one.

import { call, timeLimit } from "./api.js";
import { caseTitle } from "./case-labels.js";
import { button, fill, h } from "./dom.js";
import { draftOf } from "./drafts.js";
import { tell } from "./labels.js";
import { language } from "./language.js";
import { picker } from "./picker.js";
import { t } from "./staff-words.js";

const OFFERED = 6;

const findCases = async (filter) => (await call("GET", `/v1/cases?${new URLSearchParams({ ...filter, lang: language() })}`, undefined, timeLimit())).cases;

export function casesOf(record, goToCase) {
  const element = h("section.in-cases");
  let isBusy = false;

  /** The form is filled in from the stored record, so it would lack what is not saved. */
  async function putInto(path) {
    if (draftOf(record.seq)) return tell(t("saveFirst"));
    if (isBusy) return;
    isBusy = true;
    const made = await call("POST", path, { message: record.seq }).finally(() => (isBusy = false));
    goToCase(made.seq);
  }
  function choose() {
    const choice = (found) => [caseTitle(found), () => putInto(`/v1/cases/${found.seq}/messages`)];
    const search = async (q) => (await findCases({ q, limit: OFFERED })).map(choice);
    fill(element, picker({ label: t("searchCases"), query: record.sender ?? "", search, others: [[t("cancel"), () => draw([])]] }));
  }
  function draw(cases) {
    const links = cases.map((found) => button(".open-case", caseTitle(found), () => goToCase(found.seq)));
    const offers = [button(".make-case", t("makeCase"), () => putInto("/v1/cases")), button(".plain.add-to-case", t("addToCase"), choose)];
    fill(element, h("div.actions", {}, links.length > 0 ? links : offers));
  }
  // If this fails, so does the page's own next request, and that is reported.
  findCases({ message: record.id }).then(draw, () => draw([]));
  return element;
}
