// Bars in a table's cells, so that a screen reader gets the numbers.

import { h } from "./dom.js";
import { language } from "./language.js";
import { t } from "./staff-words.js";

/** Each of `rows` has a `heading`, and `counts` for the periods that begin on `days`. */
export function bars(title, rows, days, period) {
  const format = { month: "short", timeZone: "UTC", ...(period === "week" && { day: "numeric" }) };
  const dates = days.map((day) => h("th", { scope: "col" }, new Date(day).toLocaleDateString(language(), format)));
  const highest = rows.reduce((highest, { counts }) => Math.max(highest, ...counts), 1);
  const cell = (count) => {
    const bar = h("span.bar");
    bar.style.height = `${(1.75 * count) / highest}rem`;
    return h("td", {}, h(count ? "span" : "span.unseen", {}, count), bar);
  };
  const row = ({ heading, counts }) => h("tr", {}, h("th", { scope: "row" }, heading), counts.map(cell), h("td.total", {}, sum(counts)));
  const head = h("thead", {}, h("tr", {}, h("td"), dates, h("th", { scope: "col" }, t("total"))));
  return h("table.bars", { "aria-label": title }, head, h("tbody", {}, rows.map(row)));
}

export const sum = (counts) => counts.reduce((a, b) => a + b, 0);
