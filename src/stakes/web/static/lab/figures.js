// A table's figures beside the bots'.

import { showAnswerFrom } from "./answer.js";

showAnswerFrom(location.search, "The bots are playing for comparison…");
