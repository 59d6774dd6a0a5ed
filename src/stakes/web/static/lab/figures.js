// A table's figures beside the bots'.

import { byId } from "../dom.js";
import { request } from "../net.js";
import { chartWidth, failedAnswer, showAnswer } from "./answer.js";

const query = new URLSearchParams(location.search);
query.set("width", String(chartWidth()));
byId("findings").textContent = "The bots are playing for comparison…";
/** @type {Promise<LabAnswer>} */
const asking = request(`${location.pathname}/answer?${query}`);
const answer = await asking.catch(failedAnswer);
showAnswer({ ...answer, has_views: false });
