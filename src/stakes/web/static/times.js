// Times, in the reader's own zone and language.

const UNITS = [
  ["d", 86400],
  ["h", 3600],
  ["min", 60],
  ["s", 1],
];
let ahead = 0;

/** A phone's clock can be minutes out. */
export const setServerTime = (now) => (ahead = now - Date.now() / 1000);

export function moment(seconds) {
  const date = new Date(seconds * 1000);
  const today = date.toDateString() === new Date().toDateString();
  const day = today
    ? {}
    : { day: "numeric", month: "short", ...(date.getFullYear() !== new Date().getFullYear() && { year: "numeric" }) };
  return date.toLocaleString([], { ...day, hour: "numeric", minute: "2-digit" });
}

function span(seconds) {
  const first = Math.max(
    0,
    UNITS.findIndex(([, size]) => Math.max(1, seconds) >= size),
  );
  const [[unit, size], [smaller, part] = []] = UNITS.slice(first);
  const rest = first < 2 ? Math.floor((seconds % size) / part) : 0;
  return `${Math.max(0, Math.floor(seconds / size))} ${unit}${rest ? ` ${rest} ${smaller}` : ""}`;
}

export function showTimes(within) {
  for (const time of within.querySelectorAll("time")) {
    const { at, due, until, left } = time.dataset;
    if (at) time.textContent = moment(at);
    if (left) time.textContent = `with ${span(Number(left))} left once the clock runs`;
    if (until) time.textContent = `· ${span(until - ahead - Date.now() / 1000)}`;
    if (due) time.textContent = `in ${span(due - ahead - Date.now() / 1000)} (${moment(due)})`;
  }
}
