// The parts of a form's save bar that a record and a case share.

import { button, h, update } from "./dom.js";
import { draftOf, setDraft } from "./drafts.js";
import { confirmFirst } from "./labels.js";
import { t } from "./staff-words.js";

/** The line that says how saving stands, and the button that discards the draft. `discarded()` is called after that. */
export function saveStatus(seq, discarded) {
  function say(words, tone = "") {
    update(outcome, words || null);
    outcome.dataset.tone = tone;
    discard.hidden = !draftOf(seq);
  }
  const sayProgress = (otherwise = "") => (draftOf(seq) ? say(t("notSaved"), "pending") : say(otherwise));
  function discardDraft() {
    setDraft(seq, null);
    discarded();
    say("");
  }

  const outcome = h("p.outcome", { role: "status" });
  const discard = button(".plain.discard", t("discard"), () => confirmFirst(t("discardTitle"), t("discardText"), t("discard"), discardDraft));
  return { outcome, discard, say, sayProgress };
}
