/** Quotes a name for a command that people will paste. */
export function shellWord(text: string): string {
  const quoted = /^[\w./-]+$/.test(text) ? text : `'${text.replaceAll("'", `'\\''`)}'`;
  return text.startsWith('-') ? `-- ${quoted}` : quoted;
}
