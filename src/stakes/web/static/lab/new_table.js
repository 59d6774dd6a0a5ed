// Starts a table from the lab or the editor, which have no form for it.

import { recall } from "../memory.js";
import { postAndNavigate } from "../net.js";

/**
 * Starts a table, first asking for the GM's name if this browser knows none.
 * @param {string} url
 * @param {Values} body
 */
export async function startTable(url, body) {
  const host = recall("name", null) ?? prompt("What should the others call you?");
  if (host !== null) await postAndNavigate(url, { ...body, host: host.trim() || "GM" });
}
