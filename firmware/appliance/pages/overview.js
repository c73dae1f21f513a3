// The device at a glance, and counts by drug and reaction over time.

import { call } from "./api.js";
import { askForTime } from "./clock.js";
import { button, h, update } from "./dom.js";
import { segments, when } from "./labels.js";
import { language } from "./language.js";
import { readAll, whenChanged } from "./refresh.js";
import { t } from "./staff-words.js";

const tile = (label, value, ...actions) => h("div.tile", {}, h("span.quiet", {}, t(label)), h("strong", {}, value), actions);

const link = (key, onclick, ...values) => button(".plain", t(key, ...values), onclick, { "data-value": key });

function size(bytes) {
  const [unit, value] = bytes >= 1e9 ? ["gigabyte", bytes / 1e9] : ["megabyte", bytes / 1e6];
  return value.toLocaleString(language(), { style: "unit", unit, maximumFractionDigits: 1 });
}

/** Bars in a table's cells, so that a screen reader gets the numbers. */
function chart(kind, rows, periods, period) {
  const format = { month: "short", timeZone: "UTC", ...(period === "week" && { day: "numeric" }) };
  const dates = periods.map((day) => h("th", { scope: "col" }, new Date(day).toLocaleDateString(language(), format)));
  const highest = Math.max(...rows.flatMap((row) => row.counts));
  const cell = (count) => {
    const bar = h("span.bar");
    bar.style.height = `${(1.75 * count) / highest}rem`;
    return h("td", {}, h(count ? "span" : "span.unseen", {}, count), bar);
  };
  const row = ({ name, counts }) =>
    h("tr", {}, h("th", { scope: "row" }, name), counts.map(cell), h("td.total", {}, counts.reduce((a, b) => a + b)));
  const head = h("thead", {}, h("tr", {}, h("td"), dates, h("th", { scope: "col" }, t("total"))));
  const table = h("table", { "aria-label": t(kind) }, head, h("tbody", {}, rows.map(row)));
  return h(`section.card.chart.${kind}`, { tabindex: 0, "data-value": kind }, h("h2", {}, t(kind)), rows.length ? table : h("p.quiet", {}, t("none")));
}

export function overviewView({ overview, refresh, goToRecord }, place) {
  const [tiles, charts, erased, progress] = [h("div.tiles"), h("div"), h("div"), h("p.quiet", { role: "status" })];
  place.period ??= "week";

  function drawTiles() {
    const { totals, oldest_new: oldest, free_bytes: free, now, erasures } = overview();
    const vouch = () => call("POST", "/v1/clock").then(refresh);
    update(tiles, [
      tile("unreviewed", totals ? (totals.new ?? 0) : "?"),
      tile("oldest", oldest ? when(oldest) : t("none"), oldest && link("message", () => goToRecord(oldest.seq), oldest.seq)),
      tile("free", free == null ? "?" : size(free)),
      tile("clock", when(now), now.time_doubtful && link("clockRight", vouch), link("setClock", () => askForTime(refresh))),
    ]);
    const erasure = (erasure) => h("li", {}, h("span.quiet", {}, when(erasure), ` · ${erasure.author}`), t("message", erasure.seq));
    update(erased, erasures?.length > 0 && h("section.card", {}, h("h2", {}, t("erasures")), h("ol.history", {}, erasures.map(erasure))));
  }
  const loadCharts = whenChanged(async () => {
    const { period } = place;
    await readAll(progress);
    const counts = await call("GET", `/v1/counts?period=${period}`);
    const summary = h("p.quiet", {}, t("counted", counts.reports, counts.confirmed, counts.doubtful, counts.outside));
    update(charts, summary, ["drugs", "reactions", "pairs"].map((kind) => chart(kind, counts[kind], counts.periods, period)));
  });
  function follow() {
    drawTiles();
    // The charts also move on with the clock.
    const hour = overview().now.time.slice(0, 13);
    return loadCharts([overview().stamp, place.period, hour].join());
  }
  const choose = (period) => {
    place.period = period;
    return follow();
  };
  const periods = segments(t("overview"), [["week", t("week")], ["month", t("month")]], place.period, choose);
  drawTiles();
  return { element: h("div.page", {}, h("h1", {}, t("overview")), tiles, periods, progress, charts, erased), refresh: follow };
}
