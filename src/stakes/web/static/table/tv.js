// A spectator's page on a TV: large, with the latest dice, and the invitation if the GM shows it.

import { byId, parse } from "../dom.js";
import { mine, recall, remember } from "../memory.js";
import { at, pictureAt, request } from "../net.js";

const button = byId("tv");
const joining = byId("joining");

function turn(on) {
  remember(mine("tv"), on);
  document.documentElement.classList.toggle("tv", on);
  button.ariaPressed = String(on);
  byId("top").open ||= on;
}

export function show({ invitation_shown: inviting, scene_picture: picture }) {
  if (!button) return;
  if (!picture) byId("scene-picture").removeAttribute("src");
  else if (!byId("scene-picture").src.includes(picture)) byId("scene-picture").src = pictureAt(picture);
  const latest = [...byId("story").querySelectorAll(".line:not(.undone):is(.heading, :has(.throws))")].reduce(
    (last, line) => (Number(line.dataset.position) >= (last?.dataset.position ?? 0) ? line : last),
    null,
  );
  const parts = [...(latest?.matches(":not(.heading)") ? latest.querySelectorAll(".throws, .text") : [])];
  byId("latest-dice").replaceChildren(...parts.map((part) => part.cloneNode(true)));
  if (joining.hidden === !inviting) return;
  joining.hidden = !inviting;
  joining.querySelector("img")?.remove();
  if (inviting)
    request(at("/t", "/shown-invitation")).then(
      (html) => joining.replaceChildren(parse(html), joining.lastChild),
      () => (joining.hidden = true),
    );
}

if (button) {
  turn(location.hash === "#tv" || recall(mine("tv"), false));
  if (location.hash === "#tv") history.replaceState(null, "", location.pathname + location.search);
  button.addEventListener("click", () => turn(button.ariaPressed !== "true"));
}
