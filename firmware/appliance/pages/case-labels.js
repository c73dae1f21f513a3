// How a case is named, and where it stands.

import { h } from "./dom.js";
import { language } from "./language.js";
import { t } from "./staff-words.js";

export const day = (date) => new Date(date).toLocaleDateString(language(), { dateStyle: "medium", timeZone: "UTC" });

/** For an entry of the list of cases. */
export function caseTitle({ seq, initials, drugs, reactions }) {
  const [causes, harms] = [drugs, reactions].map((concepts) => concepts.map(({ name }) => name).join(", ") || "?");
  return [t("case", seq), initials, `${causes} → ${harms}`].filter(Boolean).join(" · ");
}

export function caseBadges({ serious, missing, due, overdue, follow_up: isFollowUp }) {
  const dueWords = due && t(overdue ? "overdueSince" : "dueOn", day(due));
  return [
    serious && h("span.badge.serious", {}, t("serious")),
    due ? h(overdue ? "span.badge.urgent" : "span.badge", {}, isFollowUp && `${t("followUp")} · `, dueWords) : h("span.badge.flagged", {}, t("sent")),
    missing.length > 0 && h("span.badge.unscreened.missing", {}, t("missing", missing.map((element) => t(`element:${element}`)).join(", "))),
  ];
}

export const caseItem = (entry, open, withSite) =>
  h("li", {}, h("button.item", { type: "button", onclick: () => open(entry.seq), "data-value": entry.seq }, [
    h("span.badges", {}, caseBadges(entry)),
    h("span", { dir: "auto" }, caseTitle(entry), withSite && h("span.quiet", {}, ` · ${entry.site}`)),
  ]));

/** A case's id ends, in E2B, in its record's. */
export const sentCaseErased = (id) => t("sentCaseErased", id.replaceAll("-", "").toUpperCase());
