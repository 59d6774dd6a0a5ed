// Being told of one's move by this device: by a push where that can work, and else while the tab is open.

import { byId, el, showBadge, showMessage } from "../dom.js";
import { recall, remember, seatKey } from "../memory.js";
import { messageOf, Refused, request, sleep, tableUrl } from "../net.js";

export const canNotify = isSecureContext && "Notification" in window && "serviceWorker" in navigator;
export const canPush = canNotify && "PushManager" in window;
/** Safari on an iPhone or iPad gives notices only to an app on the Home Screen. */
export const needsHomeScreen = !canPush && "standalone" in navigator && !navigator.standalone;
export const isWanted = () => canNotify && Notification.permission === "granted" && recall(seatKey("notify"), false);

const PATIENCE_MS = 15000;
const NO_SERVICE =
  "This browser’s push service did not answer, so you are told only while this tab is open. A private window has none.";

const noticesUrl = (path = "") => tableUrl("/api/tables", `/notices${path}`);
const registration = () => navigator.serviceWorker.getRegistration("/static/");
const tag = location.pathname;
let isPushed = false;

/** @returns {Promise<NoticeSettings>} */
export const settings = () => request(noticesUrl());

async function activeWorker() {
  const registered = await navigator.serviceWorker.register("/static/notifier.js");
  const starting = registered.installing ?? registered.waiting;
  while (!registered.active) await new Promise((go) => starting.addEventListener("statechange", go, { once: true }));
  return registered;
}

/**
 * @param {PushOffer} push
 * @param {boolean} [afresh] Whether the service has disowned the subscription that the browser holds.
 */
async function subscribe({ key }, afresh = false) {
  const { pushManager } = await activeWorker();
  if (afresh || recall("push-key", key) !== key) await (await pushManager.getSubscription())?.unsubscribe();
  const subscription = await pushManager.subscribe({ userVisibleOnly: true, applicationServerKey: key });
  const { endpoint, keys } = subscription.toJSON();
  await request(noticesUrl("/push"), { method: "PUT", body: JSON.stringify({ endpoint, keys }) });
  remember("push-key", key);
  remember(seatKey("endpoint"), endpoint);
  isPushed = true;
}

/** Asks for the browser's leave, which must be the first thing that a tap does. */
export async function turnOn() {
  if ((await Notification.requestPermission()) !== "granted")
    throw new Refused("The browser has blocked notices. Allow them in its settings for this site.");
  remember(seatKey("notify"), true);
  await activeWorker();
  const { push } = await settings();
  if (!(canPush && push.key)) return;
  await Promise.race([subscribe(push), sleep(PATIENCE_MS)]).catch((error) => {
    if (error instanceof Refused) throw error;
  });
  if (!isPushed) throw new Refused(NO_SERVICE);
}

export async function turnOff() {
  await request(noticesUrl("/push"), { method: "DELETE" });
  remember(seatKey("notify"), false);
  isPushed = false;
}

/** Subscribes again if the service has dropped this device, or the browser has changed its address. */
async function renew() {
  const { push } = await settings();
  const held = (await (await registration())?.pushManager.getSubscription())?.endpoint;
  const isSame = held === recall(seatKey("endpoint"), "");
  isPushed = push.is_on && isSame;
  if (push.key && !isPushed) await subscribe(push, isSame);
}

/**
 * Shows that it is this seat's move, or no longer is.
 * @param {string} title
 * @param {boolean} isOwnMove
 */
export async function showMove(title, isOwnMove) {
  showBadge(Number(isOwnMove));
  if (!isOwnMove || isPushed || !isWanted() || (!document.hidden && document.hasFocus())) return;
  // Phones show a notification only through a service worker.
  const options = { body: "Something waits on you at the table.", tag, renotify: true, data: location.href };
  await (await registration())?.showNotification(`Your move: ${title}`, options);
}

async function closeShown() {
  if (document.hidden || !isWanted()) return;
  for (const notice of (await (await registration())?.getNotifications({ tag })) ?? []) notice.close();
}

/**
 * Offers notices once on each device, where a push can reach it.
 * @param {() => void} explain Opens the settings, for a device that needs more than a tap.
 */
export function offer(explain) {
  const box = byId("push-offer");
  const isAnswered = recall(seatKey("notify"), null) !== null;
  if (!box || isAnswered || !(needsHomeScreen || (canPush && Notification.permission !== "denied"))) return;
  box.hidden = false;
  box.addEventListener("click", async ({ target }) => {
    const isAccepted = target === box.querySelector("button");
    if (!box.querySelector("button")) return box.remove();
    remember(seatKey("notify"), false);
    box.hidden = !isAccepted || needsHomeScreen;
    if (box.hidden) return isAccepted && explain();
    const status = el("p", { className: "hint", role: "status" }, "One moment…");
    box.replaceChildren(status);
    try {
      await turnOn();
      status.textContent = "You will be told, even when this page is closed.";
      setTimeout(() => box.remove(), 5000);
    } catch (error) {
      showMessage(status, "warning", messageOf(error));
    }
  });
}

document.addEventListener("visibilitychange", closeShown);
closeShown();
// A device that cannot renew just now is still told while its tab is open.
if (canPush && isWanted()) renew().catch(() => {});
