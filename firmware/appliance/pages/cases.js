// The list of cases, with those that are due soonest first.

import { call, timeLimit } from "./api.js";
import { caseItem } from "./case-labels.js";
import { caseView } from "./case.js";
import { PRIVATE, form, h, update } from "./dom.js";
import { showMore } from "./labels.js";
import { language } from "./language.js";
import { whenChanged } from "./refresh.js";
import { siteChooser } from "./sites.js";
import { t } from "./staff-words.js";

const PAGE = 25;

/** `place` holds the open case's `seq`, or else the list's `q`, `site` and `limit`. */
export function casesView(context, place) {
  if (place.seq) return caseView(context, place.seq);
  const { overview, goToCase } = context;
  const list = h("div.list");
  const filter = () => ({ q: place.q ?? "", limit: place.limit ?? PAGE, lang: language(), ...(place.site && { site: place.site }) });

  const load = whenChanged(async () => {
    const { cases, total } = await call("GET", `/v1/cases?${new URLSearchParams(filter())}`, undefined, timeLimit());
    const hasSites = cases.some(({ site }) => site !== cases[0].site);
    const items = cases.map((entry) => caseItem(entry, goToCase, hasSites));
    const more = showMore(cases.length, total, () => refilter({ limit: cases.length + PAGE }));
    update(list, items.length > 0 ? h("ol", {}, items) : h("p.placeholder", {}, t("noCases")), more);
  });
  const refresh = () => load(JSON.stringify([overview().stamp, overview().now.time.slice(0, 13), filter()]));
  function refilter(change) {
    Object.assign(place, change);
    return refresh();
  }
  const search = h("input", { ...PRIVATE, type: "search", name: "q", value: place.q ?? "", placeholder: t("searchCases"), "aria-label": t("searchCases") });
  const filters = h("div.filters", {}, form(".search", refilter, search), siteChooser(place.site, (site) => refilter({ site })));
  return { element: h("div.page.cases", {}, h("h1", {}, t("cases")), filters, list), refresh };
}
