// Downloads an export.

import { request } from "./api.js";
import { form, h } from "./dom.js";
import { touch } from "./idle.js";
import { t } from "./staff-words.js";

export function exportCard() {
  const outcome = h("p.outcome", { role: "status" });
  const download = async ({ format, encrypt }) => {
    const response = await request("GET", `/v1/export?format=${format}&encrypt=${Boolean(encrypt)}`);
    const href = URL.createObjectURL(await response.blob());
    const name = `tamiz-${new Date().toISOString().slice(0, 10)}.${format}${encrypt ? ".age" : ""}`;
    h("a", { href, download: name }).click();
    URL.revokeObjectURL(href);
    outcome.textContent = t("exported");
    touch();
  };
  const format = (value) => h("label", {}, h("input", { type: "radio", name: "format", value, checked: value === "csv" }), t(value));
  return form(".card.export", download, [
    h("h2", {}, t("export")),
    h("p", {}, t("exportText")),
    h("div.segments", { role: "radiogroup", "aria-label": t("export") }, format("csv"), format("jsonl")),
    h("label.check", {}, h("input", { type: "checkbox", name: "encrypt", checked: true }), t("encrypt")),
    h("p.quiet", {}, t("plainWarning")),
    h("div.actions", {}, h("button.primary", {}, t("export")), outcome),
  ]);
}
