// Building elements. Strings always become text, never markup.

import { targetOf } from "./taps.js";

export { targetOf };

/**
 * @template {string} Id
 * @param {Id} id
 */
export const byId = (id) => /** @type {Lookup<ElementsById, Id>} */ (document.getElementById(id));

/**
 * Builds an element, leaving out properties that are null and children that are false or empty.
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Properties<HTMLElementTagNameMap[Tag]>} [properties]
 * @param {...(Child | Child[])} children
 */
export function el(tag, properties, ...children) {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(properties ?? {})) {
    if (value === undefined || value === null) continue;
    if (name.includes("-") || name === "role" || name === "form") element.setAttribute(name, String(value));
    else Reflect.set(element, name, value);
  }
  element.append(
    ...children
      .flat()
      .filter((child) => child !== false)
      .filter(Boolean),
  );
  return element;
}

/**
 * Returns the first element of some markup. Only our server's is safe, since it escapes users' text.
 * @param {string} html
 */
export function parse(html) {
  return el("template", { innerHTML: html }).content.querySelector("*");
}

/**
 * Makes these the children, moving none that is in place already, since moving loses focus.
 * @param {Element} parent
 * @param {Element[]} children
 */
export function arrange(parent, children) {
  for (const child of [...parent.children]) if (!children.includes(child)) child.remove();
  children.forEach((child, index) => {
    if (parent.children[index] !== child) parent.insertBefore(child, parent.children[index] ?? null);
  });
}

/**
 * Does a button's work once, however often it is tapped meanwhile.
 * @param {Element} button
 * @param {() => unknown} work
 */
export async function once(button, work) {
  if (button.ariaBusy === "true") return;
  button.ariaBusy = "true";
  try {
    await work();
  } finally {
    button.ariaBusy = "false";
  }
}

/**
 * Puts a message in an element, with the class that says what kind it is.
 * @param {Element} element
 * @param {string} className
 * @param {string} text
 */
export function showMessage(element, className, text) {
  element.className = className;
  element.textContent = text;
}

/**
 * Whether an attribute's list of seat numbers has this one.
 * @param {string} list
 * @param {string} seat
 */
export const listsSeat = (list, seat) => list.split(" ").includes(seat);

/**
 * Returns the index of the element that has the focus, or −1.
 * @param {Element[]} elements
 */
export const focusedIndex = (elements) => elements.indexOf(document.activeElement);

/**
 * Puts a number on the installed app's icon, or takes it off for 0.
 * @param {number} count
 */
export function showBadge(count) {
  navigator.setAppBadge?.(count).catch(() => {}); // refused until notices are allowed
}

let idCount = 0;

export function newId() {
  idCount += 1;
  return `id-${idCount}`;
}

/**
 * Tells the form around an element that its value has changed.
 * @param {Element} element
 */
export function dispatchInput(element) {
  element.dispatchEvent(new Event("input", { bubbles: true }));
}

/** Takes the `#` part out of the address, without loading the page again. */
export function clearHash() {
  history.replaceState(null, "", location.pathname + location.search);
}

/** @type {string | null} */
let backStepUrl = null;

/** Adds a step to the history, so that Back closes what is open and does not leave the page. */
export function closeOnBack() {
  if (backStepUrl === null) history.pushState(null, "");
  backStepUrl = location.href;
}

addEventListener("popstate", () => {
  const wentBack = backStepUrl === location.href;
  backStepUrl = null;
  if (!wentBack) return;
  const dialogs = [...document.querySelectorAll("dialog[open]")].reverse();
  const toggles = document.querySelectorAll("[data-back]:is([aria-expanded=true], [open] > *)");
  const [topmost, ...beneath] = [...dialogs, ...toggles];
  // With nothing open, the step was left over from something closed by hand.
  if (!topmost) return history.back();
  if (topmost instanceof HTMLDialogElement) topmost.close();
  else topmost.click();
  if (beneath.length) closeOnBack();
});

/**
 * @param {HTMLDialogElement} dialog
 * @param {string} [title]
 * @param {...Element} content
 */
export function showDialog(dialog, title, ...content) {
  const inside = dialog.querySelector(".inside");
  if (title) dialog.querySelector("h2").textContent = title;
  if (content.length) inside.replaceChildren(...content.filter(Boolean));
  if (dialog.open) return;
  dialog.showModal();
  // Otherwise its first button would have the focus, and Space would press it instead of scrolling.
  inside.tabIndex = -1;
  inside.focus({ preventScroll: true });
  closeOnBack();
}

/**
 * Shows markup in a dialog. Only our server's is safe.
 * @param {HTMLDialogElement} dialog
 * @param {string} title
 * @param {string} html
 */
export function showHtml(dialog, title, html) {
  showDialog(dialog, title, ...el("template", { innerHTML: html }).content.children);
}

/**
 * @param {string} text
 * @param {Element} button
 */
export async function copy(text, button) {
  if (navigator.clipboard) await navigator.clipboard.writeText(text);
  else {
    // The clipboard API is missing on plain HTTP.
    const textarea = el("textarea", { value: text, className: "unseen", readOnly: true });
    button.after(textarea);
    textarea.select();
    document.execCommand("copy");
    textarea.remove();
  }
  button.textContent = "Copied";
}

document.addEventListener("click", (event) => {
  const target = targetOf(event);
  if (target.dataset.copy) copy(target.dataset.copy, target);
});

// A press on the backdrop closes a dialog, unless a slip could cost work.
document.addEventListener("mousedown", ({ target, clientX: x, clientY: y, detail }) => {
  if (detail > 1 || !(target instanceof HTMLDialogElement) || target.querySelector(".fields")) return;
  const box = target.getBoundingClientRect();
  if (x < box.left || x > box.right || y < box.top || y > box.bottom) target.close();
});
