// "Previously": each seat's own recap, fetched when it is opened.

import { byId, el, parse } from "../../dom.js";
import { messageOf, request, tableUrl } from "../../net.js";

const story = byId("story");

/** @param {HTMLDetailsElement} recap */
async function fill(recap) {
  if (!recap.open || recap.dataset.filled) return;
  recap.dataset.filled = "true";
  const summary = recap.firstElementChild;
  try {
    const content = parse(await request(tableUrl("/t", "/recap", { session: recap.dataset.session })));
    recap.replaceChildren(summary, content);
  } catch (error) {
    delete recap.dataset.filled;
    recap.replaceChildren(summary, el("p", { className: "error" }, messageOf(error)));
  }
}

/** Tells each recap again, since a post that it quotes may have changed or gone. */
export function retell() {
  for (const recap of story.querySelectorAll(".recap[data-filled]")) {
    delete recap.dataset.filled;
    if (recap.open) fill(recap);
    else recap.replaceChildren(recap.firstElementChild);
  }
}

/** @param {Event} event */
function onToggle({ target }) {
  if (target instanceof HTMLDetailsElement && target.matches(".recap")) fill(target);
}

story.addEventListener("toggle", onToggle, { capture: true });

/**
 * @param {number} session
 * @param {string} title
 */
function openRecap(session, title) {
  return el("details", { className: "recap", open: true, "data-session": session }, el("summary", {}, title));
}

/**
 * Puts the last game session and this one, in brief, at the end of the story. Returns the first.
 * @param {number} session
 */
export async function showLatecomerRecaps(session) {
  story.querySelector(`.recap[data-session="${session - 1}"]`)?.remove();
  for (const recap of story.querySelectorAll(".recap")) recap.open = false;
  const recaps = [openRecap(session - 1, "Previously"), openRecap(session, "So far this session")];
  story.append(...recaps);
  await Promise.all(recaps.map(fill));
  return recaps[0];
}
