// Setting the device's clock.

import { call, timeLimit } from "./api.js";
import { button, closeDialogs, dialog, field, fill, form, h } from "./dom.js";
import { touch } from "./idle.js";
import { explain, technicalDetail } from "./labels.js";
import { language } from "./language.js";
import { t } from "./staff-words.js";

/** On the device's own screen the page's clock jumps too, which must not be taken for idleness. */
export const isSettingClock = () => document.querySelector("form.clock[aria-busy=true]") !== null;

/** No device is older than this, and a wrong clock cannot say which years to offer. */
const [FIRST_YEAR, LAST_YEAR] = [2026, 2060];

const twoDigits = (number) => String(number).padStart(2, "0");

const monthName = (month) => new Date(FIRST_YEAR, month).toLocaleString(language(), { month: "long" });

function choice(name, [first, last], chosen, words = String) {
  const numbers = Array.from({ length: last - first + 1 }, (_, index) => first + index);
  const options = numbers.map((value) => h("option", { value, selected: value === chosen }, words(value)));
  return field(t(`clock:${name}`), h("select", { name }, options));
}

/**
 * The browser's own date field would put the day and the month in the system's order, whatever the page's language, and
 * needs a keyboard. These start at the browser's time, which on a laptop is likely to be right.
 */
function timeFields(now) {
  return h("div.time-fields", {}, [
    choice("day", [1, 31], now.getDate()),
    choice("month", [0, 11], now.getMonth(), monthName),
    choice("year", [FIRST_YEAR, LAST_YEAR], now.getFullYear()),
    choice("hour", [0, 23], now.getHours(), twoDigits),
    choice("minute", [0, 59], now.getMinutes(), twoDigits),
  ]);
}

export function askForTime(changed) {
  const outcome = h("div.outcome", { role: "alert", "data-tone": "refused" });
  async function setClock({ year, month, day, hour, minute }) {
    const time = new Date(year, month, day, hour, minute);
    if (time.getDate() !== Number(day)) return fill(outcome, t("noSuchDay"));
    try {
      await call("POST", "/v1/clock", { time: time.toISOString() }, timeLimit());
      closeDialogs();
      changed();
    } catch (refusal) {
      fill(outcome, explain(refusal), technicalDetail(refusal.error));
    } finally {
      touch();
    }
  }
  dialog(t("setClockTitle"), form(".clock", setClock, [
    timeFields(new Date()),
    h("p.quiet", {}, t("timeZone", Intl.DateTimeFormat().resolvedOptions().timeZone)),
    outcome,
    h("div.actions", {}, button("", t("cancel"), closeDialogs), h("button.primary", {}, t("setClockNow"))),
  ]));
}
