// The story: lines from the server, gathered into one card for each thread.

import { byId, el, parse } from "../dom.js";
import { showTimes } from "../times.js";

const story = byId("story");
const scroller = byId("scroller");
const news = byId("news");
const threads = new Map();
let following = true;

let top = 0;

function toEnd() {
  scroller.scrollTop = scroller.scrollHeight;
  top = scroller.scrollTop;
}

scroller.addEventListener("scroll", () => {
  const atEnd = scroller.scrollHeight - scroller.scrollTop - scroller.clientHeight < 60;
  // Only scrolling up leaves the end. The end also moves away whenever the story grows.
  following = atEnd || (following && scroller.scrollTop >= top);
  top = scroller.scrollTop;
  if (atEnd && news.textContent.startsWith("↓")) news.hidden = true;
});
// The dock, the keyboard and a card's buttons all change how much room there is.
const resized = new ResizeObserver(() => following && toEnd());
resized.observe(scroller);
resized.observe(story);

function cardOf(thread) {
  if (!threads.has(thread)) {
    const parts = [el("div", { className: "lines" }), el("div", { className: "shortcuts" })];
    threads.set(thread, el("article", { className: "thread" }, parts));
  }
  return threads.get(thread);
}

function lineOf(html) {
  const line = parse(html);
  showTimes(line);
  return line;
}

export function clear() {
  threads.clear();
  story.replaceChildren();
}

export function append(lines, announce) {
  const added = lines.map(({ thread, html }) => {
    const line = lineOf(html);
    if (!thread) return story.appendChild(line);
    if (!cardOf(thread).isConnected) story.append(cardOf(thread));
    return cardOf(thread).firstChild.appendChild(line);
  });
  if (following) toEnd();
  if (announce && added.length) tell(added);
}

const spoken = (line) => [...line.querySelectorAll(".text, blockquote, dt, dd")].map((each) => each.textContent).join(" ");

function tell(lines) {
  byId("announcer").replaceChildren(...lines.map((line) => el("p", {}, spoken(line))));
  const shown = lines.filter((line) => line.offsetParent);
  const last = shown.findLast((line) => !line.matches(".note")) ?? shown.at(-1);
  if (!last) return;
  const [box, view] = [last.getBoundingClientRect(), scroller.getBoundingClientRect()];
  news.hidden = box.bottom > view.top && box.top < view.bottom;
  news.textContent = `${box.top < view.top ? "↑" : "↓"} ${last.querySelector(".text").textContent}`;
  news.onclick = () => {
    news.hidden = true;
    last.scrollIntoView({ block: "center" });
  };
}

export function prepend(lines) {
  const fromEnd = scroller.scrollHeight - scroller.scrollTop;
  for (const { thread, html } of [...lines].reverse()) {
    if (thread) cardOf(thread).firstChild.prepend(lineOf(html));
    story.prepend(thread ? cardOf(thread) : lineOf(html));
  }
  scroller.scrollTop = scroller.scrollHeight - fromEnd;
}

export function replace({ position, html }) {
  byId(`at-${position}`)?.replaceWith(lineOf(html));
}

/** Stops following the end, to show this line at the top. */
export function showFrom(line) {
  following = false;
  scroller.scrollTop += line.getBoundingClientRect().top - scroller.getBoundingClientRect().top - 8;
  top = scroller.scrollTop;
}

export function strike(position) {
  for (const line of story.querySelectorAll(`[data-position="${position}"]:not(.lasting)`)) {
    line.classList.add("undone");
  }
}

/** Where a thread's buttons go, if its card is on the page. */
export const shortcutsOf = (thread) => threads.get(thread)?.lastChild;

export function jumpToEnd() {
  following = true;
  toEnd();
}
