// The fields of a case's form. A case is a flat object whose keys are paths, such as `drugs.1.dose`.

import { conceptName } from "./picker.js";
import { t } from "./staff-words.js";

export const SERIOUSNESS = ["death", "life-threatening", "hospitalisation", "disability", "birth-defect", "important"];

/** Each field's kind, or the values to choose from. A list that begins with null may be left unknown. */
export const SECTIONS = {
  patient: { initials: "text", age: "number", age_unit: ["years", "months", "weeks", "days"], sex: [null, "female", "male"], pregnant: [null, true, false] },
  reporter: { name: "text", contact: "text", qualification: [null, "consumer", "health-worker", "pharmacist", "physician"] },
  drugs: {
    name: "text", concept: "drug", role: ["suspect", "concomitant"], dose: "text", lot: "text", started: "date", stopped: "date",
    indication: "text", action: [null, "withdrawn", "reduced", "increased", "unchanged", "not-applicable"],
  },
  reactions: {
    words: "text", concept: "reaction", meddra: "text", onset: "date",
    outcome: [null, "recovered", "recovering", "not-recovered", "sequelae", "fatal"], serious: "reasons",
  },
};

/** The paths of a section's rows, such as `drugs.1`, in order. */
export function rowsOf(fields, section) {
  const paths = Object.keys(fields).filter((path) => path.startsWith(`${section}.`) && fields[path] !== null);
  return [...new Set(paths.map((path) => path.split(".", 2).join(".")))].sort();
}

/** The words for the field at a path. */
export function fieldName(path) {
  const parts = path.split(".");
  return t(parts.length === 1 || parts[0] === "messages" ? `field:${parts[0]}` : `field:${parts[0]}.${parts.at(-1)}`);
}

export const choiceName = (value) => t(`choice:${value}`);

export const reasonName = (reason) => t(`flag:${reason}`);

/** The words for the value of the field at a path. */
export function valueWords(path, value) {
  const parts = path.split(".");
  const kind = SECTIONS[parts[0]]?.[parts.at(-1)];
  if (parts[0] === "messages") return value ? "+1" : "−1";
  if (value == null) return "—";
  if (Array.isArray(kind)) return choiceName(value);
  if (Array.isArray(value)) return value.map(reasonName).join(", ");
  return value instanceof Object ? `${conceptName(value)} (${value.id})` : String(value);
}
