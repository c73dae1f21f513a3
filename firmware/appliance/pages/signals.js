// The pairs of a drug and a reaction that are reported more often than others, and the clusters of one lot.

import { call } from "./api.js";
import { bars, sum } from "./chart.js";
import { button, h, update } from "./dom.js";
import { listFilters } from "./filters.js";
import { showMore } from "./labels.js";
import { language } from "./language.js";
import { readAll } from "./refresh.js";
import { t } from "./staff-words.js";

const number = (value, digits) => value.toLocaleString(language(), { minimumFractionDigits: digits, maximumFractionDigits: digits });

const tallied = (tallies) => tallies.map(([name, count]) => `${name} (${count})`).join(", ");

/** `place` holds the `site`, `q` and `limit`, and the key of the row that is `open`. */
export function signalsView({ overview, goToMessages }, place) {
  const [results, progress] = [h("div.results"), h("p.quiet", { role: "status" })];
  let found = null;

  /** A row whose heading opens its course over the weeks, its sites and the way to its messages. */
  function rows({ title, selection, badge, cells, reports, counts, sites }) {
    const key = JSON.stringify(selection);
    const toggle = () => {
      place.open = place.open === key ? null : key;
      draw();
    };
    const heading = button(".plain", title, toggle, { "aria-expanded": place.open === key, "data-value": key });
    const row = h("tr", {}, h("th", { scope: "row" }, heading, badge), cells);
    if (place.open !== key) return row;
    const details = [
      h("div.chart", {}, bars(title, [{ heading: t("week"), counts }], found.periods, "week")),
      reports > sum(counts) && h("p.quiet", {}, t("outsideWeeks", reports - sum(counts))),
      h("p", {}, `${t("sites")}: ${tallied(sites)}`),
      button(".messages", t("readMessages"), () => goToMessages(title, selection, place.site), { "data-value": "messages" }),
    ];
    return [row, h("tr.details", {}, h("td", { colspan: cells.length + 1 }, h("div", {}, details)))];
  }
  const numbers = (...values) => values.map((value) => h("td.number", {}, value));
  function signalRows(signal) {
    const { drug, reaction, reports, sites, prr, ror, ic, ic025 } = signal;
    const interval = `${number(ror, 1)} (${number(signal.ror_low, 1)}–${number(signal.ror_high, 1)})`;
    const cells = numbers(reports, sites.length, number(prr, 1), interval, number(ic, 2), number(ic025, 2));
    const badge = signal.marked && h("span.badge.serious", {}, t("signal"));
    return rows({ ...signal, title: `${drug.name} → ${reaction.name}`, selection: { drug: drug.id, reaction: reaction.id }, badge, cells });
  }
  function clusterRows(cluster) {
    const { lot, drug, reactions, reports, sites } = cluster;
    const cells = [h("td", {}, tallied(reactions.slice(0, 3).map(([{ name }, count]) => [name, count]))), ...numbers(reports, sites.length)];
    return rows({ ...cluster, title: `${lot} · ${drug.name}`, selection: { lot, drug: drug.id }, cells });
  }
  /** One harm goes by several names, so the pairs that a search finds are also shown as one. */
  function togetherRows(together) {
    const cells = [...numbers(together.reports, together.sites.length), h("td", { colspan: 4 })];
    return rows({ ...together, title: t("together", place.q), selection: { pair: place.q }, cells });
  }
  function card(name, columns, texts, body, shown, total) {
    const head = columns.map((words, index) => h(index < texts ? "th" : "th.number", { scope: "col" }, words));
    const table = h("table.rows", { "aria-label": t(name) }, h("thead", {}, h("tr", {}, head)), h("tbody", {}, body));
    return h(`section.card.${name}`, {}, h("h2", {}, t(name)), table, showMore(shown, total, () => filters.showPast(shown), name));
  }
  function draw() {
    const { people, signals, pairs, marked, together, clusters, lots } = found;
    const body = [together && pairs > 1 && togetherRows(together), signals.map(signalRows)];
    const measures = [t("reports"), t("sites"), "PRR", "ROR (95%)", "IC", "IC025"];
    update(results, [
      h("p.quiet", {}, t("signalsCounted", people, marked)),
      pairs > 0 ? card("pairs", [t("pair"), ...measures], 1, body, signals.length, pairs) : h("p.placeholder", {}, t("noPairs")),
      lots > 0 && card("lots", [t("field:drugs.lot"), t("reactions"), t("reports"), t("sites")], 2, clusters.map(clusterRows), clusters.length, lots),
      h("p.quiet", {}, t("measuresHelp")),
    ]);
  }

  const filters = listFilters(overview, place, t("searchPairs"), async (query) => {
    await readAll(progress);
    found = await call("GET", `/v1/signals?${query}`);
    draw();
  });
  return { element: h("div.page.signals", {}, h("h1", {}, t("signals")), h("p.warning", {}, t("signalCaution")), filters.element, progress, results), refresh: filters.refresh };
}
