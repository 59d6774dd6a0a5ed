// A saved rulebook's page: its link, and two of its versions compared.

import { byId, once } from "../dom.js";
import { post } from "../net.js";
import { showTimes } from "../times.js";
import { showAnswerFrom } from "./answer.js";

const button = /** @type {HTMLElement} */ (document.querySelector("[data-post]"));
/** @param {Error} error */
function showError(error) {
  byId("trouble").textContent = error.message;
}
button.addEventListener("click", () =>
  once(button, () => post(button.dataset.post, {}).then(() => location.reload(), showError)),
);
showTimes(document);
if (byId("answer")) showAnswerFrom(byId("answer").dataset.query, "The bots are playing both versions…");
