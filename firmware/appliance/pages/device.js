// Exports, updates and rollbacks.

import { call, request } from "./api.js";
import { button, field, form, h, update } from "./dom.js";
import { touch } from "./idle.js";
import { confirmFirst } from "./labels.js";
import { t } from "./staff-words.js";

function exportCard() {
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

export function deviceView({ overview, refresh }) {
  const inUse = h("p.in-use", { role: "status" });
  const change = (path, bundle) => call("POST", path, bundle).then(refresh);
  async function askToRollBack() {
    const models = await call("GET", "/v1/model/rollback");
    const rollBack = () => change(`/v1/model/rollback?${new URLSearchParams(models)}`);
    if (inUse.isConnected) confirmFirst(t("rollBackTitle"), t("rollBackText", models.from, models.to), t("rollBackNow"), rollBack);
  }
  const rollBack = button(".roll-back", t("rollBack"), askToRollBack);
  function draw() {
    update(inUse, t("inUse", overview().model ?? t("none")));
    rollBack.disabled = !overview().can_roll_back;
  }
  const model = form(".card.model", ({ bundle }) => change("/v1/model", bundle), [
    h("h2", {}, t("model")),
    inUse,
    field(t("bundle"), h("input", { type: "file", name: "bundle", accept: ".tamiz", required: true })),
    h("div.actions", {}, h("button.primary", {}, t("install")), rollBack),
  ]);
  draw();
  return { element: h("div.page", {}, h("h1", {}, t("device")), exportCard(), model), refresh: draw };
}
