// Edits that are begun and not saved. A draft has the form of an edit: a `revision`, and the fields that it changes.
//
// The device keeps a copy, which outlasts this page. This page's outlasts a restart of the device. Neither is on a disk.

import { call, timeLimit } from "./api.js";
import { isEmpty } from "./edits.js";

/** For each member, a map from a record's number to `{ draft, isSent }`. A null draft is one to be discarded. */
const byMember = new Map();

/** The map of the member who is signed in. */
let entries = new Map();
let sending = null;

export const draftOf = (seq) => entries.get(seq)?.draft ?? null;

/** The numbers of the records that have a draft. */
export const drafted = () => [...entries.keys()].filter(draftOf).sort((a, b) => a - b);

/** Whether leaving the page could lose anyone's draft. */
export const holdsDrafts = () => [...byMember.values()].some((own) => [...own.values()].some(({ draft }) => draft));

/** A draft that changes no field is discarded. */
export function setDraft(seq, draft) {
  const changesSomething = draft !== null && !isEmpty(draft);
  if (!changesSomething && !draftOf(seq)) return;
  entries.set(seq, { draft: changesSomething ? draft : null, isSent: false });
  sendDrafts();
}

/** Brings the device's copies up to date. What fails is sent at the next call. */
export function sendDrafts() {
  sending ??= sendUnsent().finally(() => (sending = null));
  return sending;
}

async function sendUnsent() {
  for (;;) {
    const [seq, entry] = [...entries].find(([, { isSent }]) => !isSent) ?? [];
    if (!entry) return;
    try {
      await call(entry.draft ? "PUT" : "DELETE", `/v1/drafts/${seq}`, entry.draft ?? undefined, timeLimit());
      entry.isSent = true;
    } catch (refusal) {
      if (refusal.code !== "gone") return;
      entries.delete(seq);
    }
  }
}

/** Takes up a member's drafts: those that this page still holds, and the device's for other records. */
export async function openDrafts(member) {
  const kept = await call("GET", "/v1/drafts", undefined, timeLimit());
  const copies = Object.entries(kept).map(([seq, draft]) => [Number(seq), { draft, isSent: true }]);
  entries = new Map([...copies, ...(byMember.get(member) ?? [])]);
  byMember.set(member, entries);
}

/** At the end of a session, the page holds on only to the drafts that the device may not have. */
export function closeDrafts({ deviceMayHaveRestarted }) {
  for (const [seq, entry] of entries) {
    if (deviceMayHaveRestarted) entry.isSent = false;
    else if (entry.isSent) entries.delete(seq);
  }
  entries = new Map();
}
