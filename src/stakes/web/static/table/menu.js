// The table page's fixed buttons.

import { byId, clearHash, copy, el, once, showDialog, showHtml, targetOf } from "../dom.js";
import { messageOf, post, request, tableUrl } from "../net.js";
import { openShortcut, openTap } from "./dock/forms.js";
import * as notices from "./notices.js";
import { resume } from "./story/following.js";
import * as wanted from "./wanted.js";

function closeDialogs() {
  for (const dialog of document.querySelectorAll("dialog")) dialog.close();
}

/** @param {Error} error */
function showError(error) {
  closeDialogs();
  byId("trouble").textContent = error.message;
}

/**
 * @param {string} heading
 * @param {string} html
 */
function showInPlaceOfMenu(heading, html) {
  byId("menu").close();
  showHtml(byId("sheet"), heading, html);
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
    await wanted.include({ menu: "" });
    showDialog(byId("menu"));
  },
  pause: () => post(tableUrl("/api/tables", "/moves"), { move: "pause" }),
  async invite() {
    showInPlaceOfMenu("Invite your friends", await request(tableUrl("/t", "/invitation")));
  },
  async link() {
    showInPlaceOfMenu("Play on another device", await post(tableUrl("/t", "/link"), {}));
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
  const { show: dialogId, does: action, prompt, only, taps } = button.dataset;
  if (dialogId) showDialog(/** @type {HTMLDialogElement} */ (byId(dialogId)));
  if (action) once(button, () => ACTIONS[action]().catch(showError));
  if (prompt) openShortcut(button.dataset);
  if (taps) openTap(JSON.parse(taps));
  if (only !== undefined) filterStory(button);
});

if (location.hash === "#arrived") {
  clearHash();
  if (Number(byId("table").dataset.others)) showDialog(byId("devices"));
}
