// The search and the choice of site above a list that grows a page at a time.

import { PRIVATE, form, h } from "./dom.js";
import { language } from "./language.js";
import { whenChanged } from "./refresh.js";
import { siteChooser } from "./sites.js";

const PAGE = 25;

/** `place` holds the `q`, `site` and `limit`. `load(query)` is called when those, the records or the hour have changed. */
export function listFilters(overview, place, label, load) {
  const query = () => new URLSearchParams({ q: place.q ?? "", limit: place.limit ?? PAGE, lang: language(), ...(place.site && { site: place.site }) });
  const follow = whenChanged(() => load(query()));
  const refresh = () => follow([overview().stamp, overview().now.time.slice(0, 13), query()].join());
  function refilter(change) {
    Object.assign(place, change);
    return refresh();
  }

  const search = h("input", { ...PRIVATE, type: "search", name: "q", value: place.q ?? "", placeholder: label, "aria-label": label });
  const element = h("div.filters", {}, form(".search", refilter, search), siteChooser(place.site, (site) => refilter({ site })));
  return { element, refresh, showPast: (shown) => refilter({ limit: shown + PAGE }) };
}
