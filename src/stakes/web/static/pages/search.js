// A search's results, or an earlier part of the story.

import { showTimes } from "../times.js";

showTimes(document);
const seat = new URLSearchParams(location.search).get("as");
for (const link of document.querySelectorAll(".when")) link.search = seat ? `as=${seat}` : "";

// A page or a recap opens only at the table.
const table = document.querySelector(".reading > a").href;
for (const recap of document.querySelectorAll(".recap")) recap.remove();
for (const link of document.querySelectorAll("a[data-page], a[data-page-id]")) {
  const { page: title, pageId: id } = link.dataset;
  link.href = `${table}#${new URLSearchParams(id ? { id } : { title })}`;
}
