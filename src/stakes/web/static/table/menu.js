// The table page's fixed buttons.

import { byId, clearHash, copy, el, once, showDialog, showHtml, targetOf } from "../dom.js";
import { messageOf, post, request, tableUrl } from "../net.js";
import { followSharing, watchSharing } from "../sharing.js";
import { seatButtons } from "./dock/dock.js";
import { openShortcut, openTap } from "./dock/forms.js";
import { talkTo } from "./dock/talk.js";
import * as notices from "./notices.js";
import { resume } from "./story/following.js";
import * as wanted from "./wanted.js";

/** @type {Record<string, string>} */
const MENU_TITLES = { settings: "Settings", keep: "Read and keep", more: "More" };

function closeDialogs() {
  for (const dialog of document.querySelectorAll("dialog")) dialog.close();
}

/** @param {Error} error */
function showError(error) {
  closeDialogs();
  byId("trouble").textContent = error.message;
}

/**
 * Shows one page of the menu, or whatever on any page has the words that are typed.
 * @param {string} page
 */
function showMenuPage(page) {
  const words = byId("find-action").value.toLowerCase().split(" ").filter(Boolean);
  byId("menu").dataset.page = words.length ? "search" : page;
  byId("menu-title").textContent = (!words.length && MENU_TITLES[page]) || "Menu";
  for (const item of byId("menu").querySelectorAll("[data-on]")) {
    const name = item.textContent.toLowerCase();
    item.classList.toggle("found", words.length > 0 && words.every((word) => name.includes(word)));
  }
}

/** @param {string} name */
async function showSeat(name) {
  await wanted.waitFor({ menu: "" });
  const isOwn = name === byId("everyone").querySelector(".me bdi")?.textContent;
  function whisper() {
    closeDialogs();
    talkTo([name]);
  }
  const canWhisper = !isOwn && byId("talk").children.length > 0;
  const buttons = [canWhisper && el("button", { onclick: whisper }, "Talk in private"), ...seatButtons(name, isOwn)];
  if (buttons.some(Boolean)) showDialog(byId("sheet"), name, el("div", { className: "choices" }, buttons));
}

/** Signs this seat's other devices out, and returns what to tell the player. */
async function signOutOthers() {
  try {
    /** @type {{ signed_out: number }} */
    const answer = await request(tableUrl("/api/tables", "/other-devices"), { method: "DELETE" });
    return answer.signed_out ? "Only this device has your seat now." : "No other device had your seat.";
  } catch (error) {
    return `Nothing is signed out. ${messageOf(error)}`;
  }
}

/**
 * The work of each button, by its `data-does`.
 * @type {Record<string, () => Promise<unknown>>}
 */
const ACTIONS = {
  async menu() {
    await wanted.waitFor({ menu: "" });
    byId("find-action").value = "";
    showMenuPage("first");
    showDialog(byId("menu"));
  },
  pause: () => post(tableUrl("/api/tables", "/moves"), { move: "pause" }),
  async invite() {
    const box = el("div", { className: "stack" });
    byId("menu").close();
    showDialog(byId("sheet"), "Invite your friends", box);
    followSharing(box, tableUrl("/t", "/invitation"));
  },
  async link() {
    /** @type {string} */
    const html = await post(tableUrl("/t", "/link"), {});
    byId("menu").close();
    showHtml(byId("sheet"), "Play on another device", html);
  },
  async delete() {
    byId("table").dataset.gone = "/";
    await request(tableUrl("/api/tables", ""), { method: "DELETE" });
    location.replace("/");
  },
  async "sign-out"() {
    const outcome = await signOutOthers();
    closeDialogs();
    showDialog(byId("sheet"), "Other devices", el("p", {}, outcome));
  },
  notices: notices.open,
  async skip() {
    const controls = document.querySelectorAll(":is(#dock, #talk) :is(button:not(.asking *), input, textarea)");
    const firstVisible = [...controls].find((control) => control.offsetParent);
    firstVisible?.focus();
  },
};

/** @param {HTMLElement} button */
function filterStory(button) {
  byId("story").dataset.only = button.dataset.only;
  byId("filtered").hidden = !button.dataset.only;
  byId("filtered").textContent = `${button.textContent}. Show everything`;
  byId("menu").close();
  resume();
}

document.addEventListener("click", (event) => {
  const link = targetOf(event).closest(".when");
  if (link && !event.ctrlKey && !event.metaKey) {
    event.preventDefault();
    copy(link.href, link);
  }
  const button = targetOf(event).closest("button");
  if (!button) return;
  const { show: dialogId, does: action, prompt, only, taps, turnsTo, seatName } = button.dataset;
  if (turnsTo) {
    showMenuPage(turnsTo);
    byId("menu-title").focus(); // the button that had it is gone
  }
  if (seatName) showSeat(seatName);
  if (dialogId) showDialog(/** @type {HTMLDialogElement} */ (byId(dialogId)));
  if (action) once(button, () => ACTIONS[action]().catch(showError));
  if (prompt) openShortcut(button.dataset);
  if (taps) openTap(JSON.parse(taps));
  if (only !== undefined) filterStory(button);
});

byId("find-action").addEventListener("input", () => showMenuPage("first"));
byId("menu").addEventListener("keydown", (event) => {
  const isALetter = /^\p{L}$/u.test(event.key) && !(event.ctrlKey || event.metaKey || event.altKey);
  if (isALetter && !targetOf(event).matches("input")) byId("find-action").focus();
  if (event.key !== "Enter" || event.target !== byId("find-action")) return;
  event.preventDefault();
  byId("menu").querySelector(".found")?.click();
});

if (byId("sharing-down")) watchSharing(byId("sharing-down"));
if (location.hash === "#notices") {
  clearHash();
  notices.open();
}
if (location.hash === "#arrived") {
  clearHash();
  if (Number(byId("table").dataset.others)) showDialog(byId("devices"));
}
