// A search's results, or an earlier part of the story.

import { showTimes } from "../times.js";

showTimes(document);
const seat = new URLSearchParams(location.search).get("as");
for (const link of document.querySelectorAll(".when")) link.search = seat ? `as=${seat}` : "";
