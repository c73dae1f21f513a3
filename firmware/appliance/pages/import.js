// Takes the sites' exports in, one after another.

import { call, endsSession } from "./api.js";
import { sentCaseErased } from "./case-labels.js";
import { field, fill, form, h } from "./dom.js";
import { touch } from "./idle.js";
import { explain, technicalDetail } from "./labels.js";
import { t } from "./staff-words.js";

/** The secret keys in some files, as a header holds them. Without its zeros, UTF-16 reads as the same letters. */
async function keysIn(files) {
  const texts = await Promise.all([...files].map((file) => file.text()));
  return (texts.join("\n").replaceAll("\0", "").match(/AGE-SECRET-KEY-[\w-]+/g) ?? []).join(" ");
}

function describe(imported) {
  const rare = ["erased", "left_erased", "unreadable"].filter((fate) => imported[fate] > 0).map((fate) => t(`imported:${fate}`, imported[fate]));
  return [t("imported", imported.added, imported.updated, imported.unchanged), ...rare, ...imported.sent_cases_erased.map(sentCaseErased)].join(" ");
}

export function importCard(refresh) {
  const exports = h("input", { type: "file", name: "exports", multiple: true, required: true });
  const keys = h("input", { type: "file", name: "identity", multiple: true });
  const outcomes = h("ol.history", { "aria-live": "polite" });
  const say = (name, tone, ...words) => outcomes.append(h("li", {}, h("span.quiet", {}, name), h("span.outcome", { "data-tone": tone }, words)));

  async function importAll() {
    fill(outcomes);
    const identity = await keysIn(keys.files);
    if (keys.files.length > 0 && !identity) return say(keys.files[0].name, "refused", t("notAKey"));
    for (const file of exports.files) {
      try {
        say(file.name, "", describe(await call("POST", "/v1/import", file, { headers: identity ? { "tamiz-identity": identity } : {} })));
      } catch (refusal) {
        if (endsSession(refusal)) throw refusal;
        say(file.name, "refused", refusal.code === "too-large" ? t("importTooLarge") : explain(refusal), technicalDetail(refusal.error));
      }
      touch();
    }
    refresh();
  }
  return form(".card.import", importAll, [
    h("h2", {}, t("import")),
    h("p", {}, t("importText")),
    field(t("exportFiles"), exports),
    field(t("identity"), keys, t("identityHint")),
    h("div.actions", {}, h("button.primary", {}, t("import"))),
    outcomes,
  ]);
}
