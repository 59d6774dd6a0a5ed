// Building elements. Strings always become text, never markup.

import "./taps.js";

export const byId = (id) => document.getElementById(id);

export function el(tag, properties = {}, ...children) {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(properties)) {
    if (value === undefined || value === null) continue;
    if (name.includes("-") || name === "role" || name === "form") element.setAttribute(name, value);
    else element[name] = value;
  }
  element.append(...children.flat().filter(Boolean));
  return element;
}

/** Only for markup that our server rendered, where users' text is already escaped. */
export function parse(html) {
  return el("template", { innerHTML: html }).content.firstElementChild;
}

/** Makes these the children, moving none that is in place already, since moving loses focus. */
export function arrange(parent, children) {
  for (const child of [...parent.children]) if (!children.includes(child)) child.remove();
  children.forEach((child, place) => {
    if (parent.children[place] !== child) parent.insertBefore(child, parent.children[place] ?? null);
  });
}

/** Does a button's work once, however often it is tapped meanwhile. */
export async function once(button, work) {
  if (button.ariaBusy === "true") return;
  button.ariaBusy = "true";
  try {
    await work();
  } finally {
    button.ariaBusy = "false";
  }
}

/** Whether a list of seats' numbers, as an attribute holds it, has this one. */
export const names = (list, seat) => list.split(" ").includes(seat);

let ids = 0;
export const newId = () => `id-${++ids}`;

/** Tells the form around an element that its value has changed. */
export const changed = (element) => element.dispatchEvent(new Event("input", { bubbles: true }));

let stoppedAt = null;

/** Adds a step to the history, so that Back closes what is open and does not leave the page. */
export function backCloses() {
  if (stoppedAt === null) history.pushState(null, "");
  stoppedAt = location.href;
}

addEventListener("popstate", () => {
  const wentBack = stoppedAt === location.href;
  stoppedAt = null;
  if (!wentBack) return;
  const open = [...document.querySelectorAll("dialog[open]")];
  const [top, ...under] = [
    ...open.reverse(),
    ...document.querySelectorAll("[data-back]:is([aria-expanded=true], [open] > *)"),
  ];
  // With nothing open, the step was left over from something closed by hand.
  if (!top) return history.back();
  if (top.open) top.close();
  else top.click();
  if (under.length) backCloses();
});

export function showDialog(dialog, title, ...content) {
  if (title) dialog.querySelector("h2").textContent = title;
  if (content.length) dialog.querySelector(".inside").replaceChildren(...content.filter(Boolean));
  if (dialog.open) return;
  dialog.showModal();
  // Or its first button would have the focus, and Space would press it instead of scrolling.
  Object.assign(dialog.querySelector(".inside"), { tabIndex: -1 }).focus({ preventScroll: true });
  backCloses();
}

/** Only for markup that our server rendered. */
export function showHtml(dialog, title, html) {
  showDialog(dialog, title, ...el("template", { innerHTML: html }).content.children);
}

export async function copy(text, button) {
  if (navigator.clipboard) await navigator.clipboard.writeText(text);
  else {
    // The clipboard API is missing on plain HTTP.
    const holder = el("textarea", { value: text, className: "unseen", readOnly: true });
    button.after(holder);
    holder.select();
    document.execCommand("copy");
    holder.remove();
  }
  button.textContent = "Copied";
}

document.addEventListener("click", ({ target }) => target.dataset.copy && copy(target.dataset.copy, target));

// A press on the backdrop closes a dialog, unless a slip could cost work.
document.addEventListener("mousedown", ({ target, clientX: x, clientY: y, detail }) => {
  if (detail > 1 || !(target instanceof HTMLDialogElement) || target.querySelector(".fields")) return;
  const box = target.getBoundingClientRect();
  if (x < box.left || x > box.right || y < box.top || y > box.bottom) target.close();
});
