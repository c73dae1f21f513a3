// What both pages have around them: the site's name, the languages, the keyboard and the device's state.

import { call } from "./api.js";
import { button, fill, h } from "./dom.js";
import { offerKeyboard } from "./keyboard.js";
import { language, setLanguage } from "./language.js";

const POLL_MS = 2000;

/** The device's last answer. It outlives the device's failure, which is when the danger words matter most. */
export const status = { site: "", language: "en", idle_seconds: 120, urgent_waiting: 0, danger: {} };

/** Resolves once the settings are known. `changed` is called whenever the status is not what it was. */
export async function start(changed) {
  const poll = async () => {
    const options = { signal: AbortSignal.timeout(5 * POLL_MS) };
    const latest = await call("GET", "/v1/status", undefined, options).catch(() => ({ needs_attention: true }));
    const before = JSON.stringify(status);
    return JSON.stringify(Object.assign(status, latest)) !== before;
  };
  const repeat = async () => {
    setTimeout(repeat, POLL_MS);
    if (await poll()) changed();
  };
  await poll();
  setLanguage(status.language);
  if (status.on_screen_keyboard) offerKeyboard();
  setTimeout(repeat, POLL_MS);
}

export function drawHeader(redraw, ...middle) {
  const choose = (code) => () => {
    setLanguage(code);
    redraw();
    document.querySelector(`header [lang=${code}]`).focus();
  };
  const choice = (code, name) => button("", name, choose(code), { lang: code, "aria-pressed": language() === code });
  const site = h("div.site", {}, h("img", { src: "/assets/icon.svg", alt: "" }), h("span", {}, status.site));
  const languages = h("div.segments", { role: "group", "aria-label": "Language / Idioma" });
  fill(document.querySelector("header"), site, middle, fill(languages, choice("en", "English"), choice("es", "Español")));
}

/** Replaces the page's content, and takes the keyboard and the screen reader to its start. */
export function show(...content) {
  const main = fill(document.querySelector("main"), content);
  const first = main.querySelector("[autofocus]") ?? main.querySelector("h1");
  if (first?.tagName === "H1") first.tabIndex = -1;
  first?.focus({ preventScroll: true });
  main.scrollTop = 0;
}

// When a dialog closes, the browser gives the field its focus back but not its caret, and so no key types.
addEventListener("close", restoreCaret, true);

function restoreCaret() {
  const field = document.activeElement;
  if (field?.selectionStart == null) return;
  field.blur();
  field.focus();
}
