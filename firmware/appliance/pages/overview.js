// The device at a glance, overdue cases, the sites, and counts by drug and reaction over time.

import { call } from "./api.js";
import { caseItem, sentCaseErased } from "./case-labels.js";
import { bars } from "./chart.js";
import { askForTime } from "./clock.js";
import { button, h, update } from "./dom.js";
import { status } from "./frame.js";
import { segments, showMore, when } from "./labels.js";
import { language } from "./language.js";
import { readAll, whenChanged } from "./refresh.js";
import { siteChooser, sitesTable } from "./sites.js";
import { t } from "./staff-words.js";

const tile = (label, value, ...actions) => h("div.tile", {}, h("span.quiet", {}, t(label)), h("strong", {}, value), actions);

const link = (key, onclick, ...values) => button(".plain", t(key, ...values), onclick, { "data-value": key });

function size(bytes) {
  const [unit, value] = bytes >= 1e9 ? ["gigabyte", bytes / 1e9] : ["megabyte", bytes / 1e6];
  return value.toLocaleString(language(), { style: "unit", unit, maximumFractionDigits: 1 });
}

const KINDS = ["drugs", "reactions", "pairs"];
const ROWS = 10;

export function overviewView({ overview, refresh, goTo, goToRecord, goToCase, goToMessages }, place) {
  const [tiles, charts, erased, progress] = [h("div.tiles"), h("div"), h("div"), h("p.quiet", { role: "status" })];
  const [overdue, sites] = [h("div"), h("div")];
  place.period ??= "week";
  place.rows ??= { drugs: ROWS, reactions: ROWS, pairs: ROWS };

  function drawTiles() {
    const { totals, oldest_new: oldest, free_bytes: free, now, erasures } = overview();
    const vouch = () => call("POST", "/v1/clock").then(refresh);
    update(tiles, [
      tile("unreviewed", totals ? (totals.new ?? 0) : "?"),
      tile("oldest", oldest ? when(oldest) : t("none"), oldest && link("message", () => goToRecord(oldest.seq), oldest.seq)),
      tile("free", free == null ? "?" : size(free)),
      tile("clock", when(now), now.time_doubtful && link("clockRight", vouch), link("setClock", () => askForTime(refresh))),
    ]);
    const erasure = (erasure) => h("li", {}, h("span.quiet", {}, when(erasure), ` · ${erasure.author}`), `#${erasure.seq}`, erasure.was_sent && h("p.warning", {}, sentCaseErased(erasure.id)));
    update(erased, erasures?.length > 0 && h("section.card", {}, h("h2", {}, t("erasures")), h("ol.history", {}, erasures.map(erasure))));
  }
  function chart(kind, counts, { period, site }) {
    const row = ({ name, drug, reaction, counts: bars }) => {
      const selection = { ...(drug && { drug }), ...(reaction && { reaction }), since: counts.periods[0] };
      return { heading: button(".plain", name, () => goToMessages(name, selection, site), { "data-value": `${drug} ${reaction}` }), counts: bars };
    };
    const rows = counts[kind].slice(0, place.rows[kind]).map(row);
    const more = showMore(rows.length, counts.rows[kind], () => choose({ rows: { ...place.rows, [kind]: 5 * rows.length } }), kind);
    const table = rows.length ? bars(t(kind), rows, counts.periods, period) : h("p.quiet", {}, t("none"));
    return h(`section.card.chart.${kind}`, { tabindex: 0, "data-value": kind }, h("h2", {}, t(kind)), table, more);
  }
  async function loadOverdue(filter) {
    const { cases, total } = await call("GET", `/v1/cases?${new URLSearchParams({ ...filter, overdue: true, limit: ROWS })}`);
    const items = cases.map((entry) => caseItem(entry, goToCase, entry.site !== status.site));
    const more = showMore(cases.length, total, () => goTo({ view: "cases", site: filter.site }));
    update(overdue, total > 0 && h("section.card.overdue.list", {}, h("h2", {}, t("overdueCases")), h("ol", {}, items), more));
  }
  const load = whenChanged(async () => {
    const { period, site } = place;
    const filter = { lang: language(), ...(site && { site }) };
    await loadOverdue(filter);
    await readAll(progress);
    const counts = await call("GET", `/v1/counts?${new URLSearchParams({ ...filter, period, limit: Math.max(...Object.values(place.rows)) })}`);
    const summary = h("p.quiet", {}, t("counted", counts.reports, counts.confirmed, counts.doubtful, counts.outside));
    update(charts, summary, KINDS.map((kind) => chart(kind, counts, { period, site })));
    update(sites, sitesTable(await call("GET", "/v1/sites"), status.site));
  });
  function follow() {
    drawTiles();
    // The charts and the due dates also move on with the clock.
    return load(JSON.stringify([overview().stamp, overview().now.time.slice(0, 13), place]));
  }
  function choose(change) {
    Object.assign(place, change);
    return follow();
  }
  const periods = segments(t("overview"), [["week", t("week")], ["month", t("month")]], place.period, (period) => choose({ period }));
  const filters = h("div.filters", {}, periods, siteChooser(place.site, (site) => choose({ site })));
  drawTiles();
  return { element: h("div.page", {}, h("h1", {}, t("overview")), tiles, overdue, filters, progress, charts, sites, erased), refresh: follow };
}
