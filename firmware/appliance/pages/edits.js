// Compares a draft with its record.

const canonical = (value) => JSON.stringify(value instanceof Object ? Object.entries(value).sort() : value);

/** A record's editable fields. A note is added and never replaced, so its field is always empty. */
export const storedFields = ({ verdict, state, raised_urgent: urgent, raised_serious: serious, spans, codes }) =>
  ({ verdict, state, urgent, serious, spans, codes, note: "" });

export const isEmpty = (draft) => Object.keys(draft).every((name) => name === "revision");

/** The draft without the fields that have the same value in `fields`. */
export function without(draft, fields) {
  const differs = ([name, value]) => name === "revision" || canonical(value) !== canonical(fields[name]);
  return Object.fromEntries(Object.entries(draft).filter(differs));
}

/** The changes that a record has had since `revision`. */
export const changesSince = (record, revision) =>
  record.history.slice(Math.max(0, record.history.length - (record.revision - revision)));

/** What is left of a draft once `edits` are stored in `record`: all that was done since they were sent. */
export function remainder(draft, edits, record) {
  let rest = draft;
  for (const edit of edits) {
    const note = rest.note?.trimStart();
    const isContinued = edit.note && note?.startsWith(edit.note);
    rest = { ...without(rest, edit), ...(isContinued && { note: note.slice(edit.note.length).trimStart() }) };
  }
  return without({ ...rest, revision: record.revision }, storedFields(record));
}
