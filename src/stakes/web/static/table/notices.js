// Being told of one's move: by this browser, or through another service.

import { byId, el, showDialog } from "../dom.js";
import { Form } from "../forms/form.js";
import { mine, recall, remember } from "../memory.js";
import { at, post, request } from "../net.js";

const possible = isSecureContext && "Notification" in window && "serviceWorker" in navigator;
const wanted = () => possible && Notification.permission === "granted" && recall(mine("notify"), false);
const hint = (text) => el("p", { className: "hint" }, text);

export async function notify(title, body) {
  if (!wanted() || (!document.hidden && document.hasFocus())) return;
  // Phones show a notification only through a service worker.
  const worker = await navigator.serviceWorker.getRegistration("/static/");
  await worker?.showNotification(title, { body, tag: mine("move"), renotify: true, data: location.href });
}

function inThisBrowser() {
  const heading = el("h3", {}, "In this browser");
  if (!isSecureContext)
    return [
      heading,
      hint(
        "Browsers allow no notifications on plain HTTP, which this table uses. The tab’s title still says when it is your move.",
      ),
    ];
  if (!possible)
    return [heading, hint("This browser offers no notifications. The tab’s title still says when it is your move.")];
  const blocked = hint("");
  const box = el("input", { type: "checkbox", checked: wanted() });
  box.addEventListener("change", async () => {
    remember(mine("notify"), box.checked);
    if (box.checked && (await Notification.requestPermission()) === "granted")
      await navigator.serviceWorker.register("/static/notifier.js");
    if (box.checked && !wanted())
      blocked.textContent = "The browser has blocked them. Allow them in its settings for this site.";
    box.checked = wanted();
  });
  return [
    heading,
    el("div", { className: "field flag" }, el("label", {}, box, "Notify me of my move, while this tab is open")),
    blocked,
  ];
}

function channel(scope, heading, about, settings) {
  const section = el("section", { className: "fields", "aria-label": heading });
  const url = (path = "") => at("/api/tables", `/notices${path}`);
  const put = (body) => request(url(), { method: "PUT", body: JSON.stringify({ scope, ...body }) });
  function draw({ accepts, [scope]: now }, news = "") {
    const status = el(
      "p",
      { role: "status", className: now?.trouble ? "error" : "budget" },
      news ||
        (now?.trouble ? `Notices to ${now.service} have stopped. ${now.trouble}` : now && `They go to ${now.service}.`),
    );
    const doing = (work, done) => async () => {
      Object.assign(status, { className: "hint", textContent: "One moment…" });
      await work().then(
        (next) => draw(next, done),
        ({ message }) => Object.assign(status, { className: "error", textContent: message }),
      );
    };
    const field = {
      name: "address",
      label: now ? "Another address" : "Address",
      kind: "line",
      required: true,
      hint: `Give ${accepts}. Nobody is shown it again.`,
    };
    const form = new Form({ label: "Save", fields: [field] }, { send: put, done: (next) => draw(next) });
    const buttons = now && [
      el("button", { onclick: doing(() => post(url("/trial"), { scope }), "The trial was sent.") }, "Send a trial"),
      el("button", { onclick: doing(() => put({}), "They are off.") }, "Turn off"),
    ];
    section.replaceChildren(
      el("h3", {}, heading),
      hint(about),
      status,
      form.element,
      form.error,
      el("div", { className: "chips" }, form.button, buttons),
    );
  }
  draw(settings);
  return section;
}

export async function open() {
  const settings = await request(at("/api/tables", "/notices"));
  const channels = [channel("seat", "For you", "When it is your move, with a link. No secret is ever sent.", settings)];
  if (byId("table").dataset.role === "gm")
    channels.push(channel("table", "For the whole table", "Each post and move that everyone can see.", settings));
  byId("menu").close();
  showDialog(
    byId("sheet"),
    "Notices",
    ...inThisBrowser(),
    ...(settings.accepts ? channels : [hint("This server sends no notices to other services.")]),
  );
}
