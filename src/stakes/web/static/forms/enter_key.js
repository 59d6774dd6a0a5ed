// What Enter does in a form.

import { targetOf } from "../dom.js";

/** The query for a device with a mouse, and so most likely a real keyboard. */
export const HAS_KEYBOARD = matchMedia("(hover: hover)");

/**
 * Makes Enter send a short form, choose a chip, and do nothing in a long form's one-line fields.
 * @param {HTMLFormElement} element
 * @param {() => boolean} isShort
 * @param {() => void} submit
 */
export function handleEnter(element, isShort, submit) {
  /**
   * @param {KeyboardEvent} event
   * @param {HTMLTextAreaElement} textarea
   */
  function inTextarea(event, textarea) {
    // Safari ends an input method's word before the Enter that confirms it, and only 229 tells.
    if (event.shiftKey || event.isComposing || event.keyCode === 229) return;
    const enterSends = isShort() && HAS_KEYBOARD.matches && !textarea.value.includes("\n");
    if (!(event.ctrlKey || event.metaKey || enterSends)) return;
    event.preventDefault();
    submit();
  }

  /**
   * @param {KeyboardEvent} event
   * @param {HTMLInputElement} input
   */
  function inInput(event, input) {
    const isChip = input.matches("[type=checkbox], [type=radio]");
    // In a long form, Enter is more often a slip than a wish to send.
    if (isChip || element.querySelector(".list")) event.preventDefault();
    if (isChip) input.click();
  }

  element.addEventListener("keydown", (event) => {
    if (event.key !== "Enter") return;
    const target = targetOf(event);
    if (target instanceof HTMLTextAreaElement) inTextarea(event, target);
    if (target instanceof HTMLInputElement) inInput(event, target);
  });
}
