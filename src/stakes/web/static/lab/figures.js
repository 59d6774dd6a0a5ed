// A table's figures beside the bots'.

import { room, show } from "./answer.js";
import { byId } from "../dom.js";
import { request } from "../net.js";

const query = new URLSearchParams(location.search);
query.set("width", room());
byId("findings").textContent = "The bots are playing for comparison…";
show({
  ...(await request(`${location.pathname}/answer?${query}`).catch(({ message }) => ({ problems: [message] }))),
  has_views: false,
});
