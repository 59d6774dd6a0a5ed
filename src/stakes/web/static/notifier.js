// A service worker that does one thing: a tap on a notification goes to its table.

addEventListener("notificationclick", (event) => {
  event.notification.close();
  event.waitUntil(
    clients
      .matchAll({ type: "window", includeUncontrolled: true })
      .then(
        (tabs) =>
          tabs.find(({ url }) => url === event.notification.data)?.focus() ??
          clients.openWindow(event.notification.data),
      ),
  );
});
