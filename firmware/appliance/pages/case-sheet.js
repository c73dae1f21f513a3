// A case as it is printed, on one page of A4 or Letter.

import { SECTIONS, fieldName, rowsOf, valueWords } from "./case-fields.js";
import { caseBadges, day } from "./case-labels.js";
import { fill, h } from "./dom.js";
import { t } from "./staff-words.js";

/** The height of Letter, less the margins that `case.css` sets, in CSS pixels. */
const PAGE_HEIGHT = 950;
const FONT_POINTS = [10, 9, 8, 7];

function table(fields, section, rows) {
  const names = Object.keys(SECTIONS[section]);
  const head = h("tr", {}, names.map((name) => h("th", {}, fieldName(`${section}.${name}`))));
  const cell = (path) => h("td", { dir: "auto" }, valueWords(path, fields[path]));
  const body = rows.map((row) => h("tr", {}, names.map((name) => cell(`${row}.${name}`))));
  return [h("h2", {}, t(`section:${section}`)), h("table", {}, head, body)];
}

/** The type shrinks to fit the page, and after that the narrative is cut. */
function drawSheet(sheet, stored) {
  const fields = stored.case;
  const [told, narrative] = [Array.from(fields.narrative ?? ""), h("p.narrative", { dir: "auto" })];
  const received = fields.received && `${fieldName("received")}: ${day(fields.received)}`;
  fill(sheet, [
    h("h1", {}, t("case", stored.seq), ` · ${stored.site}`),
    h("p", {}, [stored.id, received].filter(Boolean).join(" · ")),
    h("p.badges", {}, caseBadges(stored)),
    ["patient", "reporter"].map((section) => table(fields, section, [section])),
    ["drugs", "reactions"].map((section) => table(fields, section, rowsOf(fields, section))),
    h("h2", {}, t("section:narrative")),
    fill(narrative, told.join("")),
  ]);
  const fits = () => sheet.offsetHeight <= PAGE_HEIGHT;
  for (const points of FONT_POINTS) {
    sheet.style.fontSize = `${points}pt`;
    if (fits()) return;
  }
  for (let kept = told.length; kept > 0 && !fits(); ) {
    kept = Math.floor(kept * 0.9);
    fill(narrative, told.slice(0, kept).join(""), h("strong", {}, ` ${t("narrativeCut", told.length - kept)}`));
  }
}

/** The sheet of the case that `stored()` gives. Fitting a long one is slow, so it is drawn only when it is printed. */
export const caseSheet = (stored) => h("div.sheet", { "aria-hidden": true, ondraw: ({ target }) => stored() && drawSheet(target, stored()) });

addEventListener("beforeprint", () => document.querySelector(".sheet")?.dispatchEvent(new Event("draw")));
