// The home page, and the pages that lead to a seat.

import { byId, el, once, showBadge, showDialog } from "../dom.js";
import { Form } from "../forms/form.js";
import { recall, remember } from "../memory.js";
import { navigate, post, postAndNavigate } from "../net.js";
import { followSharing } from "../sharing.js";

/**
 * Gives a button some work, and shows why if it fails.
 * @param {HTMLElement} button
 * @param {() => Promise<unknown>} work
 * @param {HTMLElement} [errorLine]
 */
function onTap(button, work, errorLine = byId("trouble")) {
  /** @param {Error} error */
  function showError(error) {
    errorLine.textContent = error.message;
  }
  button.addEventListener("click", () => once(button, () => work().catch(showError)));
}

/** @param {HTMLElement} button */
function showNewTableForm(button) {
  /** @type {Form<Redirect>} */
  const form = new Form(JSON.parse(button.dataset.opening), {
    send: (body) => post(button.dataset.url, body),
    done(answer, { host }) {
      if (host) remember("name", host);
      return navigate(answer);
    },
  });
  showDialog(byId("sheet"), form.prompt.about, ...form.standalone());
  form.focus();
}

/**
 * Asks whether someone who gave a character's name is its player, since people often come back that way.
 * @param {JoinAnswer} answer
 * @param {Values} body
 * @param {string} seatsUrl
 */
function askIfReturning({ character, seat }, body, seatsUrl) {
  const error = el("p", { className: "error", role: "alert" });
  const yes = el("button", { className: "primary" }, `Yes, ask for ${seat}’s seat`);
  const no = el("button", {}, `No, I am new. Call me ${body.name}`);
  onTap(yes, () => postAndNavigate(seatsUrl, { ...body, name: seat }), error);
  onTap(no, () => postAndNavigate(`${seatsUrl}?new=true`, body), error);
  const reason = el("p", {}, `${character} is a character at this table, played by ${seat}.`);
  showDialog(byId("sheet"), `Are you ${seat}?`, reason, yes, no, error);
}

/** @param {HTMLElement} container */
function showJoinForm(container) {
  const seatsUrl = `/t/${container.dataset.table}/seats`;
  /** @type {Form<JoinAnswer>} */
  const form = new Form(JSON.parse(container.dataset.prompt), {
    send: (body) => post(seatsUrl, body),
    done: (answer, body) => (answer.go ? navigate(answer) : askIfReturning(answer, body, seatsUrl)),
  });
  container.append(...form.standalone());
  form.focus();

  const tvButton = byId("as-tv");
  if (!tvButton) return;
  onTap(tvButton, async () => {
    /** @type {Redirect} */
    const answer = await post(`${seatsUrl}?new=true`, { ...form.prompt.given, name: tvButton.dataset.name });
    await navigate({ go: answer.go.replace("#arrived", "#tv") });
  });
}

async function takeSeat() {
  /** @type {Redirect} */
  const { go } = await post(location.pathname, { secret: location.hash.slice(1) || "none" });
  const isApp = new URLSearchParams(location.search).has("app");
  await navigate({ go: isApp ? go.replace("#arrived", "#notices") : go });
}

async function quit() {
  if (!confirm("Quit Stakes? Every move is saved. Friends cannot play until you open it again.")) return;
  await post("/operator/quit", {});
  byId("quit").remove();
  const farewell = el("p", { className: "game", role: "status" }, "Stakes has stopped. You can close this tab.");
  document.querySelector("main").replaceChildren(farewell);
}

async function reloadIfAnswered() {
  try {
    const response = await fetch(location.href, { redirect: "manual" });
    if (response.type === "opaqueredirect" || response.status === 403) location.reload();
  } catch {
    // The next try may get through.
  }
}

for (const button of document.querySelectorAll("[data-opening]")) {
  button.addEventListener("click", () => showNewTableForm(button));
}

for (const button of document.querySelectorAll("[data-practice]")) {
  onTap(button, () => postAndNavigate(button.dataset.practice));
}

for (const badge of document.querySelectorAll("[data-unread]")) {
  const unread = Number(badge.dataset.position) - recall(`read-${badge.dataset.unread}`, Infinity);
  if (unread > 0) badge.textContent = `${unread} new`;
}

showBadge(document.querySelectorAll(".tables .urgent").length);
if (byId("sharing")) followSharing(byId("sharing"), "/operator/sharing");
if (byId("quit")) onTap(byId("quit"), quit);
if (byId("joining")) showJoinForm(byId("joining"));
if (byId("sit")) onTap(byId("sit"), takeSeat);
if (document.querySelector("[data-waiting]")) setInterval(reloadIfAnswered, 1500);
