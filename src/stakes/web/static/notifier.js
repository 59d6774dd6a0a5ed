// A service worker that does one thing: a tap on a notification goes to its table.

const worker = /** @type {ServiceWorkerGlobalScope & typeof globalThis} */ (self);

/** @param {string} url */
async function showTable(url) {
  const tabs = await worker.clients.matchAll({ type: "window", includeUncontrolled: true });
  const tableTab = tabs.find((tab) => tab.url === url);
  return tableTab ? tableTab.focus() : worker.clients.openWindow(url);
}

worker.addEventListener("notificationclick", (event) => {
  event.notification.close();
  event.waitUntil(showTable(event.notification.data));
});
