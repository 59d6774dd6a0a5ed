// "Previously": each seat's own recap, fetched when it is opened.

import { byId, el, parse } from "../../dom.js";
import { at, request } from "../../net.js";

async function fill(recap) {
  if (!recap.open || recap.dataset.filled) return;
  recap.dataset.filled = "true";
  const drawn = await request(at("/t", "/recap", { session: recap.dataset.session })).then(
    parse,
    ({ message }) => (delete recap.dataset.filled, el("p", { className: "error" }, message)),
  );
  recap.replaceChildren(recap.firstElementChild, drawn);
}

byId("story").addEventListener("toggle", ({ target }) => target.matches(".recap") && fill(target), true);

/** Puts the last game session and this one, in brief, at the end of the story. Returns the first. */
export async function forALatecomer(session) {
  byId("story")
    .querySelector(`.recap[data-session="${session - 1}"]`)
    ?.remove();
  for (const each of byId("story").querySelectorAll(".recap")) each.open = false;
  const recaps = [
    [session - 1, "Previously"],
    [session, "So far this session"],
  ].map(([number, title]) =>
    el("details", { className: "recap", open: true, "data-session": number }, el("summary", {}, title)),
  );
  byId("story").append(...recaps);
  await Promise.all(recaps.map(fill));
  return recaps[0];
}
