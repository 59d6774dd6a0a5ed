// The table page's fixed buttons.

import { byId, copy, el, once, showDialog, showHtml } from "../dom.js";
import { resume } from "./story/following.js";
import { openShortcut } from "./dock/forms.js";
import { at, post, request } from "../net.js";
import * as notices from "./notices.js";
import * as wanted from "./wanted.js";

const fail = ({ message }) => {
  for (const dialog of document.querySelectorAll("dialog")) dialog.close();
  byId("trouble").textContent = message;
};
const shown = (heading) => (html) => {
  byId("menu").close();
  showHtml(byId("sheet"), heading, html);
};

const ACTIONS = {
  async menu() {
    await wanted.also({ menu: "" });
    showDialog(byId("menu"));
  },
  pause: () => post(at("/api/tables", "/moves"), { move: "pause" }),
  invite: () => request(at("/t", "/invitation")).then(shown("Invite your friends")),
  link: () => post(at("/t", "/link"), {}).then(shown("Play on another device")),
  async delete() {
    byId("table").dataset.gone = "/";
    await request(at("/api/tables", ""), { method: "DELETE" });
    location.replace("/");
  },
  async "sign-out"() {
    const news = await request(at("/api/tables", "/other-devices"), { method: "DELETE" }).then(
      ({ signed_out: others }) => (others ? "Only this device has your seat now." : "No other device had your seat."),
      ({ message }) => `Nothing is signed out. ${message}`,
    );
    for (const dialog of document.querySelectorAll("dialog")) dialog.close();
    showDialog(byId("sheet"), "Other devices", el("p", {}, news));
  },
  notices: notices.open,
  skip: async () =>
    [...document.querySelectorAll(":is(#dock, #talk) :is(button:not(.asking *), input, textarea)")]
      .find((each) => each.offsetParent)
      ?.focus(),
};

function filter(button) {
  byId("story").dataset.only = button.dataset.only;
  byId("filtered").hidden = !button.dataset.only;
  byId("filtered").textContent = `${button.textContent}. Show everything`;
  byId("menu").close();
  resume();
}

document.addEventListener("click", (event) => {
  const link = event.target.closest(".when");
  if (link && !event.ctrlKey && !event.metaKey) {
    event.preventDefault();
    copy(link.href, link);
  }
  const button = event.target.closest("button");
  const { show, does, prompt, only } = button?.dataset ?? {};
  if (show) showDialog(byId(show));
  if (does) once(button, () => ACTIONS[does]().catch(fail));
  if (prompt) openShortcut(button.dataset);
  if (only !== undefined) filter(button);
});

if (location.hash === "#arrived") {
  history.replaceState(null, "", location.pathname + location.search);
  if (Number(byId("table").dataset.others)) showDialog(byId("devices"));
}
