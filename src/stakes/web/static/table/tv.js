// A spectator's page on a TV: large, with the latest dice, and the invitation if the GM shows it.

import { byId, clearHash, parse } from "../dom.js";
import { recall, remember, seatKey } from "../memory.js";
import { request, tableUrl } from "../net.js";

const button = byId("tv");
const invitation = byId("joining");

/** @param {boolean} on */
function setTvMode(on) {
  remember(seatKey("tv"), on);
  document.documentElement.classList.toggle("tv", on);
  button.ariaPressed = String(on);
  byId("top").open ||= on;
}

/** Shows the latest throw, unless a heading has come since. */
function showLatestDice() {
  const lines = [...byId("story").querySelectorAll(".line:not(.undone):is(.heading, :has(.throws))")];
  lines.sort((one, other) => Number(one.dataset.position) - Number(other.dataset.position));
  const latest = lines.at(-1);
  const parts = latest && !latest.matches(".heading") ? [...latest.querySelectorAll(".throws, .text")] : [];
  byId("latest-dice").replaceChildren(...parts.map((part) => part.cloneNode(true)));
}

/** @param {boolean} shown */
async function showInvitation(shown) {
  if (invitation.hidden === !shown) return;
  invitation.hidden = !shown;
  invitation.querySelector("img")?.remove();
  if (!shown) return;
  try {
    const code = parse(await request(tableUrl("/t", "/shown-invitation")));
    invitation.replaceChildren(code, invitation.lastChild);
  } catch {
    invitation.hidden = true;
  }
}

/** @param {Status} status */
export function show(status) {
  if (!button) return;
  showLatestDice();
  showInvitation(status.invitation_shown);
}

if (button) {
  setTvMode(location.hash === "#tv" || recall(seatKey("tv"), false));
  if (location.hash === "#tv") clearHash();
  button.addEventListener("click", () => setTvMode(button.ariaPressed !== "true"));
}
