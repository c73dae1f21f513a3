// What keeps a case out of an E2B file, in the page's language.

import { fieldName } from "./case-fields.js";
import { h } from "./dom.js";
import { t } from "./staff-words.js";

function faultWords({ field, row, problem, element, most }) {
  if (element) return t("missing", t(`element:${element}`));
  const place = [row && t(`row:${field.split(".")[0]}`, row), fieldName(field)];
  return t(`problem:${problem}`, place.filter(Boolean).join(" · "), most);
}

export const faultList = (faults) => h("ol", {}, faults.map((fault) => h("li", {}, faultWords(fault))));

/** For the case's own page. */
export const faultNotice = (faults) =>
  faults.length > 0 && h("div.warning.e2b-faults", {}, h("strong", {}, t("e2bFaults", faults.length)), faultList(faults));
