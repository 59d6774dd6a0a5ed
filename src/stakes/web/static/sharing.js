// The operator's choice of who can reach the server, wherever a page offers it.

import { el, once, targetOf } from "./dom.js";
import { post, Refused, request, sleep } from "./net.js";

const POLL_MS = 700;
const WATCH_MS = 10000;

/**
 * Fills a box from the server, and keeps it true for as long as it is shown.
 * @param {HTMLElement} box
 * @param {string} url
 */
export async function followSharing(box, url) {
  let shown = "";
  let latest = 0;
  async function refresh() {
    const turn = ++latest;
    do {
      /** @type {string} */
      const html = await request(url);
      if (turn !== latest) return;
      if (html !== shown) box.innerHTML = html;
      shown = html;
      if (!box.querySelector(".sharing")) return;
      await sleep(box.querySelector("[data-connecting]") ? POLL_MS : POLL_MS * 4);
    } while (box.offsetParent && turn === latest);
  }
  /** @param {string} where */
  async function choose(where) {
    await post("/operator/sharing", { where });
    refresh().catch(showError);
  }
  /** @param {unknown} error */
  function showError(error) {
    shown = "";
    const words = error instanceof Refused ? error.message : "Stakes does not answer, so nobody can get in.";
    box.replaceChildren(el("p", { className: "error", role: "alert" }, words));
  }
  box.addEventListener("click", (event) => {
    const button = targetOf(event).closest("button");
    const where = button?.dataset.share;
    // The second tap of two would land on whatever has taken the button's place.
    if (!where || event.detail > 1) return;
    once(button, () => choose(where).catch(showError));
  });
  await refresh().catch(showError);
}

/**
 * Shows a warning for as long as friends cannot get in as the operator chose.
 * @param {HTMLElement} warning
 */
export async function watchSharing(warning) {
  while (warning.isConnected) {
    const html = await request("/operator/sharing").catch(() => "");
    warning.hidden = !String(html).includes('role="alert"');
    await sleep(warning.hidden ? WATCH_MS : POLL_MS * 3);
  }
}
