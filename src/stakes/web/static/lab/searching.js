// A question that takes a while, with its progress and a way to stop it.
import { byId } from "../dom.js";

/** Each line of a response, as it comes. */
async function* lines(response) {
  const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
  for (let rest = "", chunk; !(chunk = await reader.read()).done; ) {
    const whole = (rest + chunk.value).split("\n");
    rest = whole.pop();
    yield* whole.map((line) => JSON.parse(line));
  }
}

function progress({ share, doing }) {
  byId("doing").textContent = `${doing || "Working"}…`;
  const bar = byId("searching").querySelector("progress");
  if (share) bar.value = share;
  else bar.removeAttribute("value");
}

export async function search(question, signal) {
  progress({});
  byId("searching").hidden = false;
  try {
    const headers = { "Content-Type": "application/json" };
    const response = await fetch("/lab/search", { method: "POST", headers, body: JSON.stringify(question), signal });
    if (!response.ok) return { problems: [(await response.json()).detail] };
    for await (const line of lines(response)) {
      if (line.answer) return line.answer;
      progress(line);
    }
  } catch {
    if (signal.aborted) return null;
  } finally {
    byId("searching").hidden = true;
  }
  return { problems: ["The server went away before it had an answer. Try again."] };
}
