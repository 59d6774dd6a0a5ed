// What can be done to a post: reply, star, edit, take down, and copy its link.

import { byId, copy, el, showDialog, targetOf } from "../../dom.js";
import { messageOf, newKey, post, tableUrl } from "../../net.js";
import { openAside } from "../dock/forms.js";
import { replyTo } from "../dock/talk.js";
import { reveal } from "./story.js";

const { role } = byId("table").dataset;

/**
 * @param {string} label
 * @param {() => unknown} work
 */
function choice(label, work) {
  function onclick() {
    byId("sheet").close();
    work();
  }
  return el("button", { onclick }, label);
}

/**
 * @param {number} position
 * @param {boolean} on
 */
function star(position, on) {
  post(tableUrl("/api/tables", "/moves"), { move: "star", position, on }, newKey()).catch((error) => {
    byId("trouble").textContent = messageOf(error);
  });
}

/** @param {HTMLElement} button */
function showChoices(button) {
  const line = /** @type {HTMLElement} */ (button.closest(".line"));
  const position = Number(line.dataset.position);
  const { post: whose, text } = button.dataset;
  const isStarred = Boolean(line.querySelector(".star"));
  const link = el("button", { onclick: () => copy(line.querySelector(".when").href, link) }, "Copy a link");
  const choices = [
    choice("Reply", () => replyTo(line)),
    choice(isStarred ? "Take the star off" : "Star it for the recap", () => star(position, !isStarred)),
    whose === "own" && choice("Edit your post", () => openAside("edit_post", "Edit your post", { position }, { text })),
    (whose === "own" || (whose === "other" && role === "gm")) &&
      choice("Take down this post", () => openAside("take_down", "Take down this post?", { position }, {})),
    link,
  ];
  const offered = role === "spectator" ? [link] : choices;
  showDialog(byId("sheet"), line.querySelector(".text").textContent, el("div", { className: "choices" }, offered));
}

byId("story").addEventListener("click", (event) => {
  const { post: whose, answers } = targetOf(event).closest("a, button")?.dataset ?? {};
  if (whose) showChoices(targetOf(event).closest("button"));
  if (!answers) return;
  event.preventDefault();
  if (byId(`at-${answers}`)) reveal(byId(`at-${answers}`));
});
