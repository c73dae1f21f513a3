// The sites whose records are here. A device that has only its own shows none of this.

import { call } from "./api.js";
import { fill, h } from "./dom.js";
import { when } from "./labels.js";
import { readAll } from "./refresh.js";
import { t } from "./staff-words.js";

/** `choose` gets a site's name, or an empty one for all sites. */
export function siteChooser(chosen, choose) {
  const element = h("div.site-chooser");
  async function draw() {
    await readAll(h("p"), () => element.isConnected);
    const names = element.isConnected ? (await call("GET", "/v1/sites")).map(({ name }) => name) : [];
    const option = (name) => h("option", { value: name, selected: name === chosen }, name || t("allSites"));
    const onchange = ({ target }) => choose(target.value);
    fill(element, names.length > 1 && h("select", { name: "site", "aria-label": t("site"), onchange }, ["", ...names].map(option)));
  }
  // If this fails, so does the view's own request, and that is reported.
  draw().catch(() => {});
  return element;
}

/** When each site last reported, the longest silent first. */
export function sitesTable(sites, ownName) {
  const lastHeard = ({ imported, newest }) => (newest ?? imported)?.time ?? "";
  const others = sites.filter(({ name, imported }) => name !== ownName || imported).sort((a, b) => lastHeard(a).localeCompare(lastHeard(b)));
  const row = ({ name, messages, newest, imported }) =>
    h("tr", {}, h("th", { scope: "row" }, name), [imported, newest].map((time) => h("td", {}, time ? when(time) : "—")), h("td.number", {}, messages));
  const head = ["site", "lastReported", "newestMessage", "field:messages"].map((key, index) => h(index === 3 ? "th.number" : "th", { scope: "col" }, t(key)));
  const table = h("table.rows", {}, h("thead", {}, h("tr", {}, head)), h("tbody", {}, others.map(row)));
  return others.length > 0 && h("section.card.sites", {}, h("h2", {}, t("sites")), table);
}
