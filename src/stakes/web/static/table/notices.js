// Being told of one's move: by this browser, or through another service.

import { byId, el, showDialog, showMessage } from "../dom.js";
import { Form } from "../forms/form.js";
import { recall, remember, seatKey } from "../memory.js";
import { messageOf, post, request, tableUrl } from "../net.js";

const isSupported = isSecureContext && "Notification" in window && "serviceWorker" in navigator;
const isEnabled = () => isSupported && Notification.permission === "granted" && recall(seatKey("notify"), false);
const noticesUrl = (path = "") => tableUrl("/api/tables", `/notices${path}`);
/** @param {string} text */
const hint = (text) => el("p", { className: "hint" }, text);

/**
 * @param {string} title
 * @param {string} body
 */
export async function notify(title, body) {
  if (!isEnabled() || (!document.hidden && document.hasFocus())) return;
  // Phones show a notification only through a service worker.
  const worker = await navigator.serviceWorker.getRegistration("/static/");
  await worker?.showNotification(title, { body, tag: seatKey("move"), renotify: true, data: location.href });
}

function browserSection() {
  const heading = el("h3", {}, "In this browser");
  if (!isSupported) {
    const reason = isSecureContext
      ? "This browser offers no notifications."
      : "Browsers allow no notifications on plain HTTP, which this table uses.";
    return [heading, hint(`${reason} The tab’s title still says when it is your move.`)];
  }
  const blocked = hint("");
  const checkbox = el("input", { type: "checkbox", checked: isEnabled() });
  checkbox.addEventListener("change", async () => {
    remember(seatKey("notify"), checkbox.checked);
    if (checkbox.checked) {
      const permission = await Notification.requestPermission();
      if (permission === "granted") await navigator.serviceWorker.register("/static/notifier.js");
    }
    if (checkbox.checked && !isEnabled())
      blocked.textContent = "The browser has blocked them. Allow them in its settings for this site.";
    checkbox.checked = isEnabled();
  });
  const label = el("label", {}, checkbox, "Notify me of my move, while this tab is open");
  return [heading, el("div", { className: "field flag" }, label), blocked];
}

/** @param {NoticeChannel | null} channel */
function statusOf(channel) {
  if (!channel) return "";
  return channel.trouble
    ? `Notices to ${channel.service} have stopped. ${channel.trouble}`
    : `They go to ${channel.service}.`;
}

/**
 * @param {"seat" | "table"} scope
 * @param {string} heading
 * @param {string} about
 * @param {NoticeSettings} firstSettings
 */
function channelSection(scope, heading, about, firstSettings) {
  const section = el("section", { className: "fields", "aria-label": heading });
  /**
   * @param {Values} body
   * @returns {Promise<NoticeSettings>}
   */
  const saveAddress = (body) => request(noticesUrl(), { method: "PUT", body: JSON.stringify({ scope, ...body }) });

  /** @param {NoticeSettings} settings */
  function draw(settings, news = "") {
    const channel = settings[scope];
    const status = el(
      "p",
      { role: "status", className: channel?.trouble ? "error" : "budget" },
      news || statusOf(channel),
    );

    /**
     * @param {string} label
     * @param {() => Promise<NoticeSettings>} send
     * @param {string} success
     */
    function actionButton(label, send, success) {
      async function onclick() {
        showMessage(status, "hint", "One moment…");
        try {
          draw(await send(), success);
        } catch (error) {
          showMessage(status, "error", messageOf(error));
        }
      }
      return el("button", { onclick }, label);
    }

    /** @type {Field} */
    const field = {
      name: "address",
      label: channel ? "Another address" : "Address",
      kind: "line",
      required: true,
      hint: `Give ${settings.accepts}. Nobody is shown it again.`,
    };
    const form = new Form({ label: "Save", fields: [field] }, { send: saveAddress, done: (saved) => draw(saved) });
    const buttons = el("div", { className: "chips" }, form.button);
    if (channel) {
      buttons.append(
        actionButton("Send a trial", () => post(noticesUrl("/trial"), { scope }), "The trial was sent."),
        actionButton("Turn off", () => saveAddress({}), "They are off."),
      );
    }
    section.replaceChildren(el("h3", {}, heading), hint(about), status, form.element, form.error, buttons);
  }

  draw(firstSettings);
  return section;
}

/** @param {NoticeSettings} settings */
function channelSections(settings) {
  if (!settings.accepts) return [hint("This server sends no notices to other services.")];
  const own = channelSection("seat", "For you", "When it is your move, with a link. No secret is ever sent.", settings);
  if (byId("table").dataset.role !== "gm") return [own];
  return [own, channelSection("table", "For the whole table", "Each post and move that everyone can see.", settings)];
}

export async function open() {
  /** @type {NoticeSettings} */
  const settings = await request(noticesUrl());
  byId("menu").close();
  showDialog(byId("sheet"), "Notices", ...browserSection(), ...channelSections(settings));
}
