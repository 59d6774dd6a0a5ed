// What this browser keeps for itself. Storage can be full or switched off, and play must go on.

/**
 * @template Value
 * @param {string} key
 * @param {Value} fallback
 * @returns {Value}
 */
export function recall(key, fallback) {
  try {
    return JSON.parse(localStorage.getItem(key)) ?? fallback;
  } catch {
    return fallback;
  }
}

/**
 * @param {string} key
 * @param {unknown} value
 */
export function remember(key, value) {
  try {
    localStorage.setItem(key, JSON.stringify(value));
  } catch {
    // Storage is only a convenience.
  }
}

/**
 * Returns the key for something that belongs to this page's seat.
 * @param {string} name
 */
export function seatKey(name) {
  const { table, seat } = document.getElementById("table").dataset;
  return `${name}-${table}-${seat}`;
}
