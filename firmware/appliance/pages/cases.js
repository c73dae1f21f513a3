// The list of cases, with those that are due soonest first.

import { call, timeLimit } from "./api.js";
import { caseItem } from "./case-labels.js";
import { caseView } from "./case.js";
import { h, update } from "./dom.js";
import { listFilters } from "./filters.js";
import { showMore } from "./labels.js";
import { t } from "./staff-words.js";

/** `place` holds the open case's `seq`, or else the list's `q`, `site` and `limit`. */
export function casesView(context, place) {
  if (place.seq) return caseView(context, place.seq);
  const { overview, goToCase } = context;
  const list = h("div.list");

  const filters = listFilters(overview, place, t("searchCases"), async (query) => {
    const { cases, total } = await call("GET", `/v1/cases?${query}`, undefined, timeLimit());
    const hasSites = cases.some(({ site }) => site !== cases[0].site);
    const items = cases.map((entry) => caseItem(entry, goToCase, hasSites));
    const more = showMore(cases.length, total, () => filters.showPast(cases.length));
    update(list, items.length > 0 ? h("ol", {}, items) : h("p.placeholder", {}, t("noCases")), more);
  });
  return { element: h("div.page.cases", {}, h("h1", {}, t("cases")), filters.element, list), refresh: filters.refresh };
}
