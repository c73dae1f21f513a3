// Small pieces that the staff's views share.

import { button, closeDialogs, dialog, h } from "./dom.js";
import { language } from "./language.js";
import { t } from "./staff-words.js";

/** The words for `key`, or `otherwise` if there are none. */
export const wordsOr = (key, otherwise, ...values) => (t(key) === key ? otherwise : t(key, ...values));

export const STATES = ["new", "follow-up", "closed", "duplicate"];

/** A refusal in the page's language. */
export const explain = ({ code, reason, seconds }) =>
  wordsOr(`error:${code}:${reason}`, wordsOr(`error:${code}`, t("error:failed"), seconds));

/** The device's own words, which are English and meant for a technician. They are folded away. */
export const technicalDetail = (detail) =>
  detail ? h("details.technical", {}, h("summary", {}, t("technicalDetail")), h("code", { lang: "en" }, detail)) : null;

/** Says something that must not be missed. */
export function tell(words, ...more) {
  closeDialogs();
  dialog(words, more, button(".primary", t("close"), closeDialogs, { autofocus: true }));
}

export function when({ time, time_doubtful }) {
  const text = new Date(time).toLocaleString(language(), { dateStyle: "medium", timeStyle: "short" });
  return h("time", { datetime: `${time.slice(0, 16)}Z` }, text, time_doubtful && ` ${t("doubtful")}`);
}

export function badges(record) {
  const { flagged } = record;
  const scored = () => [t(flagged ? "flagged" : "unflagged"), " · ", record.score.toFixed(2)];
  return [
    record.urgent && h("span.badge.urgent", {}, t("urgent")),
    record.serious && h("span.badge.serious", {}, t("serious")),
    record.damage != null && h("span.badge.unscreened", {}, t("damaged")),
    record.score == null
      ? h("span.badge.unscreened", {}, t("unscreened"))
      : h(flagged ? "span.badge.flagged" : "span.badge", {}, scored()),
    ...record.also_flagged.map((flag) => h("span.badge.flagged", {}, wordsOr(`flag:${flag}`, flag))),
    record.verdict != null && h("span.badge.verdict", {}, `${t("verdict")}: ${t(`verdict:${record.verdict}`)}`),
  ];
}

/** A row of buttons of which one is pressed. `choices` holds [value, words]. */
export function segments(label, choices, chosen, choose) {
  const choice = ([value, words]) => {
    const press = ({ currentTarget }) => {
      for (const other of group.children) other.ariaPressed = other === currentTarget;
      choose(value);
    };
    return button("", words, press, { "aria-pressed": value === chosen, "data-value": value });
  };
  const group = h("div.segments", { role: "group", "aria-label": label }, choices.map(choice));
  return group;
}

/** Says how many of some rows are shown, and leads to the rest, unless all are. */
export const showMore = (shown, total, more, name = "more") =>
  shown < total && h("div.actions", {}, h("span.quiet", {}, t("shownOf", shown, total)), button(".plain.more", t("showMore"), more, { "data-value": `more-${name}` }));

/** Asks before something that cannot be undone. */
export function confirmFirst(title, text, verb, act) {
  const go = () => {
    closeDialogs();
    return act();
  };
  dialog(title, h("p", {}, text), h("div.actions", {}, button("", t("cancel"), closeDialogs), button(".grave", verb, go)));
}
