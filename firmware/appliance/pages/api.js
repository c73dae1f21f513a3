// Talks to the device. The staff's token lives in this module, and nowhere else.

const TIME_LIMIT_MS = 30_000;

let token = null;
let session = new AbortController();

/** Sets the token, or drops it. An answer that is still on its way to the earlier session never arrives. */
export function setToken(value) {
  session.abort();
  [token, session] = [value, new AbortController()];
}

/** Options for a request that should be quick. If it hangs, it ends as `offline`. */
export const timeLimit = () => ({ signal: AbortSignal.any([session.signal, AbortSignal.timeout(TIME_LIMIT_MS)]) });

/** Whether a refusal means that the session is over, which is for the whole page to handle. */
export const endsSession = ({ code }) => code === "signed-out" || code === "abandoned";

const noAnswer = ({ signal }) => ({ code: signal.aborted ? "abandoned" : "offline" });

/** A whole number that is too long for JavaScript, such as a client's id, stays as it was written. */
const keepDigits = (_, value, context) =>
  Number.isInteger(value) && !Number.isSafeInteger(value) ? (context?.source ?? value) : value;

/** Resolves to the response. Rejects with the device's refusal, or with the code `offline` or `abandoned`. */
export async function request(method, path, body, { headers: more, ...options } = {}) {
  const isJson = body !== undefined && !(body instanceof Blob);
  const headers = {
    ...(token && { authorization: `Bearer ${token}` }),
    ...(isJson && { "content-type": "application/json" }),
    ...more,
  };
  const current = session;
  let response;
  try {
    response = await fetch(path, { method, headers, body: isJson ? JSON.stringify(body) : body, signal: current.signal, ...options });
  } catch {
    throw noAnswer(current);
  }
  if (response.ok) return response;
  const refusal = await response.json().catch(() => ({ code: "busy" }));
  throw { ...refusal, seconds: response.headers.get("retry-after") };
}

export async function call(method, path, body, options) {
  const current = session;
  const response = await request(method, path, body, options);
  const text = await response.text().catch(() => Promise.reject(noAnswer(current)));
  return response.status === 204 ? null : JSON.parse(text, keepDigits);
}

/** Opening the kiosk signs out each staff page of the same browser. */
export const screens = new BroadcastChannel("tamiz");
