// Starts a table from the lab or the editor, which have no form for it.

import { recall } from "../memory.js";
import { postAndNavigate } from "../net.js";

/**
 * @param {string} url
 * @param {Values} body
 */
export function startTable(url, body) {
  return postAndNavigate(url, { ...body, host: recall("name", "") || "Host" });
}
