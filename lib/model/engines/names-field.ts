/** Whether JSON text is the dotted name of this field, or of one inside it. */
export function namesField(json: string, field: string[]): boolean {
  const quoted = JSON.stringify(field.join('.'));
  return json === quoted || json.startsWith(`${quoted.slice(0, -1)}.`);
}
