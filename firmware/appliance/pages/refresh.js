// Helps a view to keep up with the device.

import { call } from "./api.js";
import { t } from "./staff-words.js";

/** Gives a function of a stamp, which does `work` unless it is under way or has succeeded for that stamp. */
export function whenChanged(work) {
  let [done, underWay] = [undefined, null];
  return async (stamp) => {
    if (stamp === done) return;
    underWay ??= work().then(() => (done = stamp)).finally(() => (underWay = null));
    await underWay;
  };
}

/** Waits until the device has read every record, and says meanwhile how far it is. */
export async function readAll(progress) {
  for (;;) {
    const { read, total } = await call("POST", "/v1/catalog");
    progress.textContent = read < total ? t("reading", read, total) : "";
    if (read === total || !progress.isConnected) return;
  }
}
