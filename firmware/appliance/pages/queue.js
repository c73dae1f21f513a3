// The queue, beside the record that is open.

import { call, timeLimit } from "./api.js";
import { PRIVATE, button, fill, form, h, update } from "./dom.js";
import { draftOf, setDraft } from "./drafts.js";
import { STATES, badges, segments, tell, when } from "./labels.js";
import { preview } from "./marks.js";
import { recordView } from "./record.js";
import { readAll, whenChanged } from "./refresh.js";
import { siteChooser } from "./sites.js";
import { t } from "./staff-words.js";
import { replyBadges } from "./thread.js";

const PAGE = 25;

/** `place` holds the list's `filter`, `site` and `title`, and the open record's `seq`, so that the view can be made again. */
export function queueView({ member, overview, refresh, drawBanner, goToCase }, place) {
  const [tabs, list, progress, detail] = [h("div"), h("div.list"), h("p.quiet", { role: "status" }), h("section.detail")];
  const search = h("input", { ...PRIVATE, type: "search", name: "q", placeholder: t("search"), "aria-label": t("search") });
  place.filter ??= { state: "new", offset: 0 };
  search.value = place.filter.q ?? "";
  let [page, openView] = [null, null];
  /** These count the requests for a page and for a record, so that a late answer to an earlier one is dropped. */
  let [loads, choices] = [0, 0];
  /** The records that "Save and next" does not come back to. */
  let passed = new Set();

  const listed = () => page?.messages.flatMap((record) => [record, ...record.same_sender]).map(({ seq }) => seq) ?? [];

  function showDetail(seq, view) {
    [place.seq, openView] = [seq, view];
    fill(detail, view?.element ?? h("p.placeholder", {}, t("choose")));
    detail.scrollTop = 0;
    drawList();
    drawBanner();
  }
  function close() {
    const closed = place.seq;
    choices++;
    showDetail(null, null);
    (list.querySelector(`.item[data-value="${closed}"]`) ?? list.querySelector(".item"))?.focus();
  }
  function forget(seq) {
    setDraft(seq, null);
    if (place.seq === seq) close();
  }
  /** Resolves to the record, or says that it has been erased and resolves to nothing. */
  async function fetchRecord(seq, { isOpening }) {
    const [method, path] = isOpening ? ["POST", `/v1/messages/${seq}/open`] : ["GET", `/v1/messages/${seq}`];
    try {
      return await call(method, path, undefined, timeLimit());
    } catch (refusal) {
      if (refusal.code !== "gone") throw refusal;
      const isWanted = isOpening || place.seq === seq;
      forget(seq);
      if (isWanted) tell(t("erased", seq));
    }
  }
  async function open(seq, remark) {
    const choice = ++choices;
    const record = await fetchRecord(seq, { isOpening: true });
    if (!record || choice !== choices) return;
    if (record.state === "case") return goToCase(seq);
    const view = recordView(record, {
      member,
      isManager: overview().role === "manager",
      goToCase,
      remark,
      labels: overview().span_labels,
      close,
      showSender,
      saved: refresh,
      erased() {
        forget(seq);
        refresh();
      },
      next: (remark) => openNext(choice, remark),
    });
    passed.add(seq);
    showDetail(seq, view);
    detail.querySelector("h2").focus();
    refresh();
  }
  function choose(seq) {
    passed = new Set(listed().slice(0, listed().indexOf(seq) + 1));
    return open(seq);
  }
  /** It does nothing if the member has chosen something else since `choice`. */
  async function openNext(choice, remark) {
    const isWanted = () => choice === choices && detail.isConnected;
    while (isWanted()) {
      if (!(await load())) continue;
      if (!isWanted()) return;
      const next = listed().find((seq) => !passed.has(seq));
      if (next) return open(next, remark);
      if (place.filter.offset + PAGE >= page.total) {
        close();
        return tell([remark, t("lastOfList")].filter(Boolean).join(" "));
      }
      place.filter.offset += PAGE;
    }
  }

  async function refilter(filter) {
    place.filter = { offset: 0, ...filter };
    if (!filter.drug && !filter.reaction && !filter.pair) place.title = null;
    search.value = filter.q ?? "";
    await load();
    side.scrollTop = 0;
  }
  function showSender(record) {
    // A narrow screen has room for the list or the record, not both.
    if (!side.checkVisibility()) close();
    return refilter({ sender_key: record.sender_key });
  }
  async function turnTo(offset) {
    await refilter({ ...place.filter, offset });
    list.querySelector(".item")?.focus({ preventScroll: true });
  }

  function item(record) {
    const isOpen = record.seq === place.seq;
    const unsaved = !isOpen && draftOf(record.seq) && h("span.badge.unscreened", {}, t("unsaved"));
    const origin = h("span.quiet", {}, `#${record.seq} · `, record.sender ?? t(`channel:${record.channel}`), " · ", when(record), record.site_seq && ` · ${record.site}`);
    const content = [h("span.badges", {}, badges(record), replyBadges(record, page.answers), unsaved), h("span.preview", { dir: "auto" }, preview(record)), origin];
    const classes = record.urgent && !record.opened ? ".item.waiting" : ".item";
    return button(classes, content, () => choose(record.seq), { "aria-current": isOpen, "data-value": record.seq });
  }
  function group(record) {
    const hidden = record.same_sender_total - record.same_sender.length;
    const more = hidden > 0 && button(".plain", t("moreOfSender", hidden), () => showSender(record), { "data-value": `more-${record.seq}` });
    return h("li", {}, item(record), record.same_sender.length > 0 && h("div.same-sender", {}, record.same_sender.map(item), more));
  }
  function pager({ offset, total, messages }) {
    const turn = (words, to, disabled) => button("", t(words), () => turnTo(to), { disabled, "data-value": words });
    const range = h("span.quiet", {}, t("range", offset + 1, offset + messages.length, total));
    return total > PAGE && h("div.pager", {}, turn("previous", offset - PAGE, offset === 0), range, turn("next", offset + PAGE, offset + PAGE >= total));
  }
  function drawList() {
    if (!page) return;
    update(list, [
      place.title && h("h2", {}, place.title),
      place.filter.sender_key != null && h("h2", {}, t("oneSender")),
      page.messages.length ? h("ol", {}, page.messages.map(group)) : h("p.placeholder", {}, t("empty")),
      pager(page),
      page.spot_checks.length > 0 && [h("h2", {}, t("spotChecks")), h("ol", {}, page.spot_checks.map((record) => h("li", {}, item(record))))],
    ]);
  }
  function drawTabs() {
    const totals = (!place.site && overview().totals) || {};
    const states = [...STATES, ""].map((state) => [state, [t(`state:${state}`), state in totals && h("small", {}, ` ${totals[state]}`)]]);
    update(tabs, segments(t("state"), states, place.filter.state ?? "", (state) => refilter({ ...(state && { state }), q: search.value })));
  }

  /** Resolves to false if a later load has taken over. */
  async function load() {
    const [mine, filter] = [++loads, { ...place.filter, ...(place.site && { site: place.site }) }];
    drawTabs();
    if (filter.q || filter.sender_key || filter.site || place.title) await readAll(progress);
    const loaded = await call("GET", `/v1/messages?${new URLSearchParams({ ...filter, limit: PAGE, group: !filter.sender_key && !place.title })}`);
    if (mine !== loads) return false;
    if (filter.offset > 0 && filter.offset >= loaded.total) {
      place.filter.offset = Math.max(0, Math.ceil(loaded.total / PAGE) - 1) * PAGE;
      return load();
    }
    page = { ...loaded, offset: filter.offset };
    drawList();
    if (page.catalog.read < page.catalog.total) readAll(progress).then(() => mine === loads && list.isConnected && load());
    return true;
  }
  async function reloadRecord() {
    const [seq, view] = [place.seq, openView];
    const record = view && (await fetchRecord(seq, { isOpening: false }));
    if (record) view.show(record);
  }
  const reload = whenChanged(() => Promise.all([load(), reloadRecord()]));

  const sites = siteChooser(place.site, (site) => {
    place.site = site;
    return refilter({ ...place.filter, offset: 0 });
  });
  const side = h("section.side", {}, h("div.filters", {}, form(".search", ({ q }) => refilter({ q }), search), sites), tabs, progress, list);
  fill(detail, h("p.placeholder", {}, t("choose")));
  if (place.seq) open(place.seq);
  const element = h("div.queue", {}, h("h1.unseen", {}, t("queue")), side, detail);
  return { element, refresh: () => reload([overview().stamp, place.seq].join()) };
}
