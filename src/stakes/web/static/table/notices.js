// The settings for being told of one's move: on this device, or through another service.

import { byId, el, once, showDialog, showMessage } from "../dom.js";
import { Form } from "../forms/form.js";
import { messageOf, post, request, tableUrl } from "../net.js";
import * as device from "./push.js";

const noticesUrl = (path = "") => tableUrl("/api/tables", `/notices${path}`);
/** @param {string} text */
const hint = (text) => el("p", { className: "hint" }, text);

/** @param {PushOffer} push */
function whyNoNotices(push) {
  if (device.needsHomeScreen && push.key)
    return "An iPhone or iPad gives notices only to an app. Tap Share, then Add to Home Screen, and open it there. Your seat goes with it.";
  const reason = push.why_not || "This browser offers no notices.";
  return `${reason} The tab’s title still says when it is your move.`;
}

/** @param {PushOffer} push */
function deviceSection(push) {
  const heading = el("h3", {}, "On this device");
  if (!device.canNotify) return el("section", { className: "stack" }, heading, el("p", {}, whyNoNotices(push)));
  const isOn = device.isWanted() || push.is_on;
  const limit = push.why_not || (device.canPush && (push.is_on || !isOn) ? "" : "This browser takes no push notices.");
  const when = limit ? `while this tab is open. ${limit}` : "even when the page is closed.";
  const status = el("p", { className: "hint", role: "status" }, `${isOn ? "You are" : "You will be"} told ${when}`);
  const button = el(
    "button",
    { className: isOn ? "" : "primary" },
    isOn ? "Stop telling me" : "Tell me when it is my move",
  );
  const section = el("section", { className: "stack" }, heading, button, status);
  async function toggle() {
    try {
      await (isOn ? device.turnOff() : device.turnOn());
      section.replaceWith(deviceSection((await device.settings()).push));
    } catch (error) {
      showMessage(status, "error", messageOf(error));
    }
  }
  button.addEventListener("click", (event) => event.detail < 2 && once(button, toggle));
  return section;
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
  const settings = await device.settings();
  byId("menu").close();
  showDialog(byId("sheet"), "Notices", deviceSection(settings.push), ...channelSections(settings));
}

device.offer(open);
