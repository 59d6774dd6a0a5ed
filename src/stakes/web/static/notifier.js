// A service worker that shows notices, and takes a tap on one to its table.
// It answers no request and stores nothing, so it can never serve an old page or keep a secret.

const worker = /** @type {ServiceWorkerGlobalScope & typeof globalThis} */ (self);

/** @param {string} address */
const tableOf = (address) => new URL(address, location.origin).pathname.split("/", 3).join("/");

/** @param {string} address */
async function tabAt(address) {
  const tabs = await worker.clients.matchAll({ type: "window", includeUncontrolled: true });
  return tabs.find((tab) => new URL(tab.url).pathname === tableOf(address));
}

/** @param {{ title: string, body: string, path: string }} notice */
async function show({ title, body, path }) {
  const [tag, isInView] = [tableOf(path), (await tabAt(path))?.focused ?? false];
  const looks = { icon: "/static/icons/192.png", badge: "/static/icons/badge.png", renotify: !isInView };
  // Safari ends a subscription whose pushes show nothing, so even a needless one is shown and closed.
  await worker.registration.showNotification(title, {
    ...looks,
    body,
    tag,
    data: path,
    silent: isInView,
  });
  const shown = await worker.registration.getNotifications();
  if (isInView) shown.find((notice) => notice.tag === tag)?.close();
  else await worker.navigator.setAppBadge?.(shown.length);
}

/** @param {string} address */
async function showTable(address) {
  const tab = await tabAt(address);
  return tab ? tab.focus() : worker.clients.openWindow(address);
}

worker.addEventListener("install", () => worker.skipWaiting());
worker.addEventListener("push", (event) => event.waitUntil(show(event.data.json())));
worker.addEventListener("notificationclick", (event) => {
  event.notification.close();
  event.waitUntil(showTable(event.notification.data));
});
