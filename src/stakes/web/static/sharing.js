// The operator's choice of who can reach the server, wherever a page offers it.

import { el, once, targetOf } from "./dom.js";
import { post, Refused, request, sleep } from "./net.js";

const POLL_MS = 700;
const WATCH_MS = 10000;

/** @param {unknown} error */
function troubleAsHtml(error) {
  const words = error instanceof Refused ? error.message : "Stakes does not answer, so nobody can get in.";
  return el("p", { className: "sharing error", role: "alert" }, words).outerHTML;
}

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
      const html = String(await request(url).catch(troubleAsHtml));
      if (turn !== latest) return;
      show(html);
      if (!box.querySelector(".sharing")) return;
      await sleep(box.querySelector("[data-connecting]") ? POLL_MS : POLL_MS * 4);
    } while (box.isConnected && !box.closest("dialog:not([open])") && turn === latest);
  }
  /** @param {string} html */
  function show(html) {
    if (html !== shown) box.innerHTML = html;
    shown = html;
  }
  /** @param {string} where */
  async function choose(where) {
    await post("/operator/sharing", { where });
    refresh();
  }
  box.addEventListener("click", (event) => {
    const button = targetOf(event).closest("button");
    const where = button?.dataset.share;
    // The second tap of two would land on whatever has taken the button's place.
    if (!where || event.detail > 1) return;
    once(button, () => choose(where).catch((error) => show(troubleAsHtml(error))));
  });
  await refresh();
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
