// A keyboard for touch screens whose system has none. It types into the field that has the focus.

import { fill, h } from "./dom.js";

const LAYOUTS = {
  letters: ["áéíóúü¿?¡!", "qwertyuiop⌫", "asdfghjklñ", "⇧zxcvbnm,.'", "# ⏎"],
  signs: ["1234567890", "@+-/:;()%&⌫", "*=_\"$€£<>°", "[]{}\\|~^`№", "# ⏎"],
};
const NAMED = { "#": "123 / abc" };

const board = document.getElementById("keyboard");
const isField = (element) => element?.matches("textarea, input:is([type=text], [type=search], [type=password])");
let [layout, capitals] = ["letters", false];

/** Moves on to the form's next field, or sends the form from its last. */
export function nextField(current) {
  const fields = [...current.form.elements].filter(isField);
  const next = fields[fields.indexOf(current) + 1];
  if (next) next.focus();
  else current.form.requestSubmit();
}

function press(key) {
  const target = document.activeElement;
  if (key === "#") layout = layout === "letters" ? "signs" : "letters";
  else if (key === "⌫") document.execCommand("delete");
  else if (key === "⏎" && target.tagName === "INPUT") nextField(target);
  else if (key !== "⇧") document.execCommand("insertText", false, { "⏎": "\n", "№": "#" }[key] ?? shown(key));
  capitals = key === "⇧" && !capitals;
  draw();
}

const shown = (key) => NAMED[key] ?? (key === "№" ? "#" : capitals ? key.toUpperCase() : key);

function draw() {
  const key = (key) => h(key === " " ? "div.key.space" : "div.key", { onclick: () => press(key) }, shown(key));
  fill(board, LAYOUTS[layout].map((row) => h("div", {}, [...row].map(key))));
}

export const isKeyboardOpen = () => !board.hidden;

/** Whoever opens it next finds the small letters. */
function hide() {
  board.hidden = true;
  [layout, capitals] = ["letters", false];
  draw();
}

export function offerKeyboard() {
  draw();
  // The field keeps the focus while a key is pressed.
  board.addEventListener("mousedown", (event) => event.preventDefault());
  // It opens when a field is touched, so that each screen is first seen whole. The page must not move between a press
  // and its release, so this waits for the click.
  addEventListener("click", ({ target }) => {
    if (isField(target)) {
      board.hidden = false;
      for (const part of [target.form, target]) part?.scrollIntoView({ block: "nearest" });
    } else if (!isField(document.activeElement)) hide();
  });
  new MutationObserver(hide).observe(document.querySelector("main"), { childList: true });
}
