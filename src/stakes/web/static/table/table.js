// The table page: applies the server's updates.

import * as cast from "./cast.js";
import * as dock from "./dock/dock.js";
import { byId, el } from "../dom.js";
import { heedScroll, moveOn } from "./story/following.js";
import { followShortcuts, settle } from "./dock/forms.js";
import "./menu.js";
import { at, follow, post, request } from "../net.js";
import * as notebook from "./notebook/notebook.js";
import { notify } from "./notices.js";
import { forALatecomer } from "./story/recaps.js";
import * as returning from "./story/returning.js";
import * as steady from "./dock/steady.js";
import * as story from "./story/story.js";
import { setServerTime, showTimes } from "../times.js";
import * as top from "./top.js";
import * as tv from "./tv.js";
import * as wanted from "./wanted.js";

const MOST_PAGES = 12;
// After these the notebook stays in view.
const STAYING = ["page", "hide_page", "remove_page", "prepare_scene", "remove_scene"];
const table = byId("table");
const title = document.title;
let position = 0;
let start = 0;
let prompts = {};
let status, told, welcoming;

function apply(update) {
  // A new GM is shown a different past, and different buttons.
  if (update.status && update.status.role !== table.dataset.role) return location.reload();
  heedScroll();
  if ("start" in update) {
    story.clear();
    returning.leave();
    start = update.start;
  }
  if ("position" in update) {
    // A socket that has just opened may repeat what was fetched while it was down.
    const lines = update.lines.filter((line) => "start" in update || line.position > position);
    const added = story.append(lines, !("start" in update));
    update.undone.forEach(story.strike);
    update.edited.forEach(story.replace);
    update.pages_gone?.forEach(story.forgetPage);
    position = update.position;
    returning.received(position, added);
  }
  if (update.notebook || update.undone?.length || "start" in update) notebook.refresh();
  if ("now" in update) setServerTime(update.now);
  if ("top" in update) top.show(update.top);
  if ("cards" in update && byId("cards")) cast.update(update);
  // The server sends a prompt again only when it has changed.
  if ("prompts" in update)
    prompts = Object.fromEntries(update.prompts.map(([key, prompt]) => [key, prompt ?? prompts[key]]));
  dock.show(prompts);
  if ("cards" in update) followShortcuts(table.querySelectorAll("[data-prompt]"));
  byId("earlier").hidden = start === 0;
  status = update.status ?? status;
  table.classList.toggle("paused", status.paused);
  byId("notices-stopped").hidden = !status.notices_stopped;
  tv.show(status);
  if ("position" in update) settle();
  showWhoseMove(Object.values(prompts).find((prompt) => prompt.waiting));
}

function showWhoseMove(asked) {
  const news = asked ? asked.about : status.your_move ? "It is your turn." : "";
  document.title = news ? `● Your move · ${title}` : title;
  if (news === told || !(told = news)) return;
  byId("announcer").append(el("p", {}, `Your move. ${news}`));
  notify(`Your move: ${title}`, "Something waits on you at the table.");
}

async function showEarlier() {
  const before = start;
  const earlier = await request(at("/t", "/earlier", { before }));
  if (start !== before) return;
  start = earlier.start;
  story.prepend(earlier.lines);
  apply({});
}

async function welcomeBack(link) {
  if (document.hidden || !returning.isAway() || welcoming) return;
  welcoming = true;
  const late = first.late_for > 1 && !returning.hasReadHere() && !link;
  const read = returning.recallPlace(late ? position : first.last_own);
  const needed = Math.min(read, Number(link?.match(/^at-(\d+)$/)?.[1] ?? Infinity) - 1);
  try {
    for (let pages = 0; pages < MOST_PAGES && needed < start; pages++) await showEarlier();
  } finally {
    welcoming = false;
  }
  returning.comeBack(link && byId(link));
  if (late) story.reveal(await forALatecomer(first.late_for));
}

byId("earlier").addEventListener("click", showEarlier);
document.addEventListener("visibilitychange", () => document.hidden && returning.leave());
setInterval(() => {
  showTimes(byId("top"));
  if (returning.slept()) connection.probe();
}, 1000);

dock.connect({
  async send(body, key, cautions) {
    moveOn();
    await post(at("/api/tables", "/moves"), { ...body, if: { position, cautions } }, key, {
      headers: { Prefer: "return=minimal" },
    });
    if (
      !Object.values(prompts).some(({ move, place }) => move === body.move && place === "card") &&
      !STAYING.includes(body.move)
    )
      cast.show(false);
    if (body.move === "say" && !byId("filtered").hidden) byId("filtered").click();
    connection.catchUp();
  },
  foresee: (body) => post(at("/api/tables", "/preview"), body),
  landed: (key) => request(at("/t", "/landed", { key })),
});
const first = JSON.parse(table.dataset.update);
apply(first);
const connection = follow(() => position, wanted.query, {
  onUpdate(update) {
    if (returning.slept()) connection.probe();
    steady.guard(() => apply(update));
    if ("start" in update) welcomeBack();
  },
  onCurrent: () => welcomeBack(),
  onOnline(online) {
    byId("offline").hidden = online;
    if (!online) returning.leave();
  },
});
wanted.connect(connection.refresh);
welcomeBack(location.hash.slice(1));
