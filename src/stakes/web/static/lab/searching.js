// A question that takes a while, with its progress and a way to stop it.

import { byId } from "../dom.js";

/**
 * Yields each line of JSON in a response, as it comes.
 * @param {Response} response
 * @returns {AsyncGenerator<SearchProgress>}
 */
async function* jsonLines(response) {
  const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
  let unfinished = "";
  while (true) {
    const chunk = await reader.read();
    if (chunk.done) return;
    const lines = (unfinished + chunk.value).split("\n");
    unfinished = lines.pop();
    yield* lines.map((line) => JSON.parse(line));
  }
}

/** @param {SearchProgress} progress */
function showProgress({ share, doing }) {
  byId("doing").textContent = `${doing || "Working"}…`;
  const bar = byId("searching").querySelector("progress");
  if (share) bar.value = share;
  else bar.removeAttribute("value");
}

/**
 * Returns the answer, or null if the search is stopped.
 * @param {Question} question
 * @param {AbortSignal} signal
 * @returns {Promise<LabAnswer | null>}
 */
export async function search(question, signal) {
  showProgress({});
  byId("searching").hidden = false;
  try {
    const headers = { "Content-Type": "application/json" };
    const response = await fetch("/lab/search", { method: "POST", headers, body: JSON.stringify(question), signal });
    if (!response.ok) {
      const refusal = await response.json();
      return { problems: [refusal.detail] };
    }
    for await (const line of jsonLines(response)) {
      if (line.answer) return line.answer;
      showProgress(line);
    }
  } catch {
    if (signal.aborted) return null;
  } finally {
    byId("searching").hidden = true;
  }
  return { problems: ["The server went away before it had an answer. Try again."] };
}
