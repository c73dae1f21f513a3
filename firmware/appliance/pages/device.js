// What only a manager does: exports, imports, updates and rollbacks.

import { call } from "./api.js";
import { button, field, form, h, update } from "./dom.js";
import { exportCard } from "./export.js";
import { importCard } from "./import.js";
import { confirmFirst } from "./labels.js";
import { t } from "./staff-words.js";

export function deviceView({ overview, refresh, goToCase }) {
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
  return { element: h("div.page", {}, h("h1", {}, t("device")), exportCard(goToCase), importCard(refresh), model), refresh: draw };
}
