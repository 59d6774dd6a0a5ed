// The table page: applies the server's updates.

import { byId, el } from "../dom.js";
import { post, request, tableUrl } from "../net.js";
import { setServerTime, showTimes } from "../times.js";
import * as cast from "./cast.js";
import { followTable } from "./connection.js";
import * as dock from "./dock/dock.js";
import { finishLanded, followShortcuts, onBackOnline } from "./dock/forms.js";
import * as steady from "./dock/steady.js";
import * as talk from "./dock/talk.js";
import "./keyboard.js";
import "./menu.js";
import * as notebook from "./notebook/notebook.js";
import { showMove } from "./push.js";
import { checkScroll, releasePassed } from "./story/following.js";
import "./story/posts.js";
import { retell, showLatecomerRecaps } from "./story/recaps.js";
import * as returning from "./story/returning.js";
import * as story from "./story/story.js";
import * as top from "./top.js";
import * as tv from "./tv.js";
import * as wanted from "./wanted.js";

const MOST_EARLIER_PAGES = 12;
// After these the notebook stays in view.
const NOTEBOOK_MOVES = ["page", "hide_page", "remove_page", "prepare_scene", "remove_scene"];
const table = byId("table");
/** @type {FirstUpdate} */
const firstUpdate = JSON.parse(table.dataset.update);
// Left there, it would keep words that are later taken back.
delete table.dataset.update;
/** The latest position that the page has. */
let position = 0;
/** The position before the first line that the page has. */
let start = 0;
/** @type {Record<string, Prompt>} */
let prompts = {};
/** @type {Status} */
let status;
/** @type {string} */
let announcedMove;
let welcoming = false;

/** @param {Update} update */
function applyToStory(update) {
  const replacesStory = "start" in update;
  if (replacesStory) {
    story.clear();
    returning.leave();
    start = update.start;
  }
  if ("position" in update) {
    // A socket that has just opened may repeat what was fetched while it was down.
    const lines = update.lines.filter((line) => replacesStory || line.position > position);
    const added = story.append(lines, !replacesStory);
    update.undone.forEach(story.strike);
    update.edited.forEach(story.replace);
    if (update.edited.length) retell();
    update.pages_gone?.forEach(story.forgetPage);
    position = update.position;
    returning.received(position, added);
  }
}

/** @param {Update} update */
function apply(update) {
  // A new GM is shown a different past, and different buttons.
  if (update.status && update.status.role !== table.dataset.role) return location.reload();
  if (update.status && update.status.scripts !== firstUpdate.status.scripts) return location.reload();
  checkScroll();
  applyToStory(update);
  if (update.notebook || update.undone?.length || "start" in update) notebook.refresh();
  if ("now" in update) setServerTime(update.now);
  if ("top" in update) top.show(update.top);
  if ("cards" in update && byId("cards")) cast.update(update);
  // The server sends a prompt again only when it has changed.
  if ("prompts" in update)
    prompts = Object.fromEntries(update.prompts.map(([key, prompt]) => [key, prompt ?? prompts[key]]));
  dock.show(prompts);
  talk.update(update);
  if ("cards" in update) followShortcuts(table.querySelectorAll("[data-prompt]"));
  byId("earlier").hidden = start === 0;
  status = update.status ?? status;
  table.classList.toggle("paused", status.paused);
  byId("notices-stopped").hidden = !status.notices_stopped;
  top.showScenePicture(status.scene_picture);
  tv.show(status);
  if ("position" in update) finishLanded();
  announceMove();
}

/** Returns what the table waits on this seat for, if anything. */
function awaitedMove() {
  const question = Object.values(prompts).find((prompt) => prompt.waiting);
  if (question) return question.about;
  return status.your_move ? "It is your turn." : "";
}

function announceMove() {
  const move = awaitedMove();
  const title = status.name;
  table.querySelector("h1").textContent = title;
  document.title = move ? `● Your move · ${title}` : title;
  if (move === announcedMove) return;
  announcedMove = move;
  showMove(title, Boolean(move));
  if (move) byId("announcer").append(el("p", {}, `Your move. ${move}`));
}

async function showEarlier() {
  const before = start;
  /** @type {StoryPage} */
  const earlier = await request(tableUrl("/t", "/earlier", { before }));
  if (start !== before) return;
  start = earlier.start;
  story.prepend(earlier.lines);
  apply({});
}

/**
 * Loads the story back to where this seat stopped reading, and shows it from there.
 * @param {string} [linkedId] The id of the line that the address names.
 */
async function welcomeBack(linkedId) {
  if (document.hidden || !returning.isAway() || welcoming) return;
  welcoming = true;
  const isLatecomer = firstUpdate.late_for > 1 && !returning.hasReadHere() && !linkedId;
  const readTo = returning.recallPlace(isLatecomer ? position : firstUpdate.last_own);
  const linkedPosition = Number(linkedId?.match(/^at-(\d+)$/)?.[1] ?? Infinity);
  const neededStart = Math.min(readTo, linkedPosition - 1);
  try {
    for (let pages = 0; pages < MOST_EARLIER_PAGES && neededStart < start; pages++) await showEarlier();
  } finally {
    welcoming = false;
  }
  returning.comeBack(linkedId ? byId(linkedId) : null);
  if (isLatecomer) story.reveal(await showLatecomerRecaps(firstUpdate.late_for));
}

/**
 * @param {Values} body
 * @param {string} key
 * @param {string[]} cautions
 */
async function sendMove(body, key, cautions) {
  releasePassed();
  const options = { headers: { Prefer: "return=minimal" } };
  await post(tableUrl("/api/tables", "/moves"), { ...body, if: { position, cautions } }, key, options);
  const isOnCard = Object.values(prompts).some(({ move, place }) => move === body.move && place === "card");
  if (!isOnCard && !NOTEBOOK_MOVES.includes(String(body.move))) cast.show(false);
  if (body.move === "say" && !byId("filtered").hidden) byId("filtered").click();
  connection.catchUp();
}

byId("earlier").addEventListener("click", showEarlier);
document.addEventListener("visibilitychange", () => {
  if (document.hidden) returning.leave();
});
setInterval(() => {
  showTimes(byId("top"));
  if (returning.hasJustWoken()) connection.probe();
}, 1000);

dock.connect({
  send: sendMove,
  preview: (body) => post(tableUrl("/api/tables", "/preview"), body),
  landed: (key) => request(tableUrl("/t", "/landed", { key })),
});
apply(firstUpdate);
const connection = followTable({
  position: () => position,
  wanted: wanted.query,
  onUpdate(update) {
    if (returning.hasJustWoken()) connection.probe();
    steady.guard(() => apply(update));
    if ("start" in update) welcomeBack();
  },
  onCurrent: () => welcomeBack(),
  onOnline(online) {
    if (online && !byId("offline").hidden) onBackOnline();
    byId("offline").hidden = online;
    if (!online) returning.leave();
  },
});
wanted.connect(connection.refresh);
talk.connect(connection.tellOfTyping);
welcomeBack(location.hash.slice(1));
