// The server names a field as a program would send it. A player knows it by its label.

const QUOTED_AT_SENTENCE_START = /(^|[.?] )“([^”]+)”/g;

/**
 * @param {Field[]} fields
 * @param {string} name
 * @returns {Field[]}
 */
function fieldsNamed(fields, name) {
  return fields.flatMap((field) => (field.name === name ? field : fieldsNamed(field.fields ?? [], name)));
}

/**
 * Returns the label of each step of a path such as “traits, item 2, name”, or null for a step that has none.
 * @param {string} path
 * @param {Field[]} fields
 */
function labelsOf(path, fields) {
  let scope = fields;
  return path.split(", ").map((step) => {
    const [field] = fieldsNamed(scope, step);
    scope = field?.fields ?? scope;
    return field?.label ?? (/^item \d+$/.test(step) ? step : null);
  });
}

/**
 * Returns a refusal's message with labels in place of fields' names.
 * @param {string} message
 * @param {Field[]} fields
 */
export function withFieldLabels(message, fields) {
  return message.replace(QUOTED_AT_SENTENCE_START, (match, before, path) => {
    const labels = labelsOf(path, fields);
    return labels.includes(null) ? match : `${before}“${labels.filter(Boolean).join(", ")}”`;
  });
}
