// The dock's elements survive pushes, and keep the focus, until a push no longer asks for them.

import { arrange, el } from "../../dom.js";

/** @type {Map<string, HTMLElement>} */
const elements = new Map();
/** @type {Set<string>} */
const usedKeys = new Set();

/**
 * Returns the element that is kept under a key, building it the first time.
 * @param {string} key
 * @param {() => HTMLElement} build
 */
export function cached(key, build) {
  if (!elements.has(key)) elements.set(key, build());
  usedKeys.add(key);
  return elements.get(key);
}

/**
 * @param {string} key
 * @param {"div" | "section"} tag
 * @param {string} className
 * @param {Element[]} children
 */
export function cachedContainer(key, tag, className, children) {
  const element = cached(key, () => el(tag));
  element.className = className;
  arrange(element, children.filter(Boolean));
  return element;
}

/**
 * Returns an element that holds a text, or null if there is no text.
 * @param {string} key
 * @param {"h2" | "h3" | "blockquote"} tag
 * @param {string} [text]
 */
export function cachedText(key, tag, text) {
  return text ? cached(`${key} ${tag} ${text}`, () => el(tag, {}, text)) : null;
}

/**
 * Draws, and then removes each kept element that the drawing did not ask for.
 * @param {() => void} draw
 */
export function redraw(draw) {
  usedKeys.clear();
  draw();
  for (const [key, element] of elements) {
    if (usedKeys.has(key)) continue;
    element.remove();
    elements.delete(key);
  }
}
