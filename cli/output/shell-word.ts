import { shellQuote } from '@/lib/model/shell-quote';

/** Quotes a name for a command that people will paste. */
export function shellWord(text: string): string {
  const quoted = /^[\w./-]+$/.test(text) ? text : shellQuote(text);
  return text.startsWith('-') ? `-- ${quoted}` : quoted;
}
