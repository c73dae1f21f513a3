// Helps a view to keep up with the device.

import { call } from "./api.js";
import { t } from "./staff-words.js";

/** Gives a function of a stamp, which does `work`, one run at a time, until it has succeeded for the latest stamp. */
export function whenChanged(work) {
  let [wanted, done, underWay] = [undefined, undefined, null];
  async function catchUp() {
    while (done !== wanted) {
      const stamp = wanted;
      await work();
      done = stamp;
    }
  }
  return async (stamp) => {
    wanted = stamp;
    underWay ??= catchUp().finally(() => (underWay = null));
    await underWay;
  };
}

/** Waits until the device has read every record, and says meanwhile how far it is. */
export async function readAll(progress, isWanted = () => progress.isConnected) {
  for (;;) {
    const { read, total } = await call("POST", "/v1/catalog");
    progress.textContent = read < total ? t("reading", read, total) : "";
    if (read === total || !isWanted()) return;
  }
}
