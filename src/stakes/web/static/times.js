// Times, in the reader's own zone and language.

const UNITS = [
  { name: "d", seconds: 86400 },
  { name: "h", seconds: 3600 },
  { name: "min", seconds: 60 },
  { name: "s", seconds: 1 },
];
let serverAheadSeconds = 0;

/**
 * Notes the server's time, since a phone's clock can be minutes out.
 * @param {number} now
 */
export function setServerTime(now) {
  serverAheadSeconds = now - Date.now() / 1000;
}

/** @param {number} timestamp */
const secondsUntil = (timestamp) => timestamp - serverAheadSeconds - Date.now() / 1000;

/**
 * Returns a time of day, with as much of its date as differs from today's.
 * @param {number} timestamp
 */
function formatTime(timestamp) {
  const date = new Date(timestamp * 1000);
  const today = new Date();
  /** @type {Intl.DateTimeFormatOptions} */
  const format = { hour: "numeric", minute: "2-digit" };
  if (date.toDateString() !== today.toDateString()) {
    format.day = "numeric";
    format.month = "short";
  }
  if (date.getFullYear() !== today.getFullYear()) format.year = "numeric";
  return date.toLocaleString([], format);
}

/**
 * Returns a length of time in its largest unit. Days and hours get the next unit too.
 * @param {number} seconds
 */
function formatDuration(seconds) {
  const index = Math.max(
    0,
    UNITS.findIndex((unit) => Math.max(1, seconds) >= unit.seconds),
  );
  const [unit, smaller] = UNITS.slice(index);
  const whole = `${Math.max(0, Math.floor(seconds / unit.seconds))} ${unit.name}`;
  const rest = index < 2 ? Math.floor((seconds % unit.seconds) / smaller.seconds) : 0;
  return rest ? `${whole} ${rest} ${smaller.name}` : whole;
}

/** @param {ParentNode} container */
export function showTimes(container) {
  for (const time of container.querySelectorAll("time")) {
    const { at, due, until, left } = time.dataset;
    if (at) time.textContent = formatTime(Number(at));
    if (left) time.textContent = `with ${formatDuration(Number(left))} left once the clock runs`;
    if (until) time.textContent = `· ${formatDuration(secondsUntil(Number(until)))}`;
    if (due) time.textContent = `in ${formatDuration(secondsUntil(Number(due)))} (${formatTime(Number(due))})`;
  }
}
