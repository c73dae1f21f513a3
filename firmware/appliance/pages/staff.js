// The staff's page: signing in and out, the banner, which view is shown, and keeping it up to date.

import { call, screens, setToken, timeLimit } from "./api.js";
import { casesView } from "./cases.js";
import { isSettingClock } from "./clock.js";
import { deviceView } from "./device.js";
import { PRIVATE, button, closeDialogs, dialog, field, fill, form, h, update } from "./dom.js";
import { closeDrafts, drafted, holdsDrafts, openDrafts, sendDrafts } from "./drafts.js";
import { drawHeader, show, start, status } from "./frame.js";
import { watchIdle } from "./idle.js";
import { confirmFirst, explain, segments, technicalDetail, tell } from "./labels.js";
import { noticeList } from "./notices.js";
import { overviewView } from "./overview.js";
import { queueView } from "./queue.js";
import { signalsView } from "./signals.js";
import { t } from "./staff-words.js";

const VIEWS = { queue: queueView, cases: casesView, signals: signalsView, overview: overviewView, device: deviceView };
const WARNING_SECONDS = 20;
const REFRESH_SECONDS = 2;

/** Null while nobody is signed in. Its `place` names the view, and holds what the view needs to be made again. */
let session = null;

/** The `member` and `place` of a session that the device ended, until someone signs in. */
let interrupted = null;

const goToRecord = (seq) => go({ view: "queue", seq });
const goToCase = (seq) => go({ view: "cases", seq });

/** Lists the messages behind a count or a signal. */
const goToMessages = (title, selection, site) => go({ view: "queue", title, site, filter: { ...selection, offset: 0 } });

/** Fetches the device's state, and has the view follow it. A failure shows in the banner, and is never thrown. */
async function refresh() {
  const current = session;
  if (!current) return;
  const mine = ++current.refreshes;
  current.refreshed = Infinity;
  try {
    const overview = await call("GET", "/v1/overview", undefined, timeLimit()).finally(() => (current.refreshed = performance.now()));
    if (mine !== current.refreshes) return;
    current.overview = overview;
    drawBanner();
    sendDrafts();
    await current.view.refresh();
    current.failure = null;
  } catch (refusal) {
    if (current !== session) return;
    if (refusal.code === "signed-out") return interrupt();
    current.failure = refusal;
  }
  drawBanner();
}

function endSession(deviceMayHaveRestarted) {
  closeDrafts({ deviceMayHaveRestarted });
  session = null;
  setToken(null);
  closeDialogs();
  draw();
}

function signOut() {
  if (session) call("DELETE", "/v1/session", undefined, { keepalive: true, signal: null }).catch(() => {});
  interrupted = null;
  endSession(Boolean(session?.failure));
}

function interrupt() {
  interrupted = { member: session.member, place: session.place, hadDrafts: drafted().length > 0 };
  endSession(true);
}

function askToSignOut() {
  const numbers = drafted().map((seq) => `#${seq}`).join(", ");
  if (numbers) confirmFirst(t("signOutTitle"), t("signOutText", numbers), t("signOut"), signOut);
  else signOut();
}

async function signIn(credentials) {
  const { name: member, token } = await call("POST", "/v1/session", credentials);
  setToken(token);
  const overview = await call("GET", "/v1/overview");
  await openDrafts(member);
  const place = interrupted?.member === member ? interrupted.place : { view: "queue" };
  [session, interrupted] = [{ member, overview, refreshes: 0 }, null];
  go(place);
}

function signInForm() {
  const why = interrupted && [t("error:signed-out"), interrupted.hadDrafts && ` ${t("draftsKept")}`];
  const outcome = h("p.outcome", { role: "alert", "data-tone": "refused" }, why);
  const name = h("input", { ...PRIVATE, type: "text", name: "name", required: true, autofocus: true, autocapitalize: "none" });
  const passphrase = h("input", { ...PRIVATE, type: "password", name: "passphrase", required: true });
  const submit = (credentials) => {
    passphrase.value = "";
    return signIn(credentials).catch((refusal) => {
      fill(outcome, explain(refusal));
      passphrase.focus();
    });
  };
  const actions = h("div.actions", {}, h("button.primary", {}, t("enter")), h("a", { href: "/" }, t("kiosk")));
  return form(".card.sign-in", submit, h("h1", {}, t("signIn")), field(t("name"), name), field(t("passphrase"), passphrase), outcome, actions);
}

function go(place) {
  const current = session;
  const context = { member: current.member, overview: () => current.overview, refresh, drawBanner, goTo: go, goToRecord, goToCase, goToMessages };
  Object.assign(current, { place, view: VIEWS[place.view](context, place) });
  const allowed = Object.keys(VIEWS).filter((view) => view !== "device" || current.overview.role === "manager");
  const views = segments("Tamiz", allowed.map((view) => [view, t(view)]), place.view, (view) => go({ view }));
  drawHeader(draw, h("nav", {}, views), h("span.quiet.member", {}, current.member), button(".sign-out", t("signOut"), askToSignOut));
  show(current.view.element);
  refresh();
}

function draw() {
  drawBanner();
  if (session) return go(session.place);
  drawHeader(draw);
  show(signInForm());
}

function drawBanner() {
  const words = t("urgentWaiting", status.urgent_waiting);
  const showQueue = () => go({ view: "queue" });
  const urgent = status.urgent_waiting > 0 && (session ? button(".urgent", words, showQueue, { "data-value": "urgent" }) : h("p", {}, words));
  const serious = session && status.serious_waiting > 0 && h("div.notice.serious", {}, t("seriousWaiting", status.serious_waiting));
  const failure = session?.failure && h("div.notice.failure", {}, t("outOfDate", explain(session.failure)));
  const links = drafted().filter((seq) => seq !== session.place?.seq).map((seq) => button(".plain", `#${seq}`, () => goToRecord(seq), { "data-value": seq }));
  update(document.getElementById("banner"), urgent, serious, failure, links.length > 0 && h("div.notice.drafts", {}, t("drafts"), links));
  update(document.getElementById("notices"), noticeList(session?.overview.notices ?? [], { refresh, goToRecord }));
}

/** With nobody there the screen goes back to the kiosk. Until then, each refresh keeps the session alive. */
function whenIdle(seconds) {
  const limit = status.idle_seconds;
  if (isSettingClock()) return;
  if (seconds > limit) {
    // Nobody is there to answer the browser's question, and patients need the kiosk.
    removeEventListener("beforeunload", guardDrafts);
    signOut();
    return location.replace("/");
  }
  if (!session) return;
  if (seconds > Math.max(limit - WARNING_SECONDS, limit / 2) && !document.querySelector("dialog")) {
    dialog(t("stillThere"), h("p", {}, t("willSignOut")), button(".primary", t("stay"), closeDialogs));
  }
  if (performance.now() - session.refreshed > Math.min(REFRESH_SECONDS, limit / 4) * 1000) refresh();
}

/** Has the browser ask before a reload, Back or closing the tab. */
function guardDrafts(event) {
  if (holdsDrafts()) event.preventDefault();
}

// Each refusal that a view does not deal with itself ends here.
addEventListener("unhandledrejection", ({ reason }) => {
  if (!session || reason.code === "abandoned" || reason.name === "AbortError") return;
  if (reason.code === "signed-out") return interrupt();
  tell(explain(reason), technicalDetail(reason.error ?? reason.message));
  refresh();
});

await start(drawBanner);
draw();
watchIdle(whenIdle);
addEventListener("beforeunload", guardDrafts);
addEventListener("pagehide", signOut);
screens.addEventListener("message", signOut);
