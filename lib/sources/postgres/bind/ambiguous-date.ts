/** Three numbers that do not start with a year, and are not part of a time of day. */
const NUMBERS = /(?<![\d:./-])(\d{1,2})[ ./-]+(\d{1,2})[ .,/-]+(\d{4}|\d{1,2})(?![\d:])/;
const TIME_OF_DAY = /\d+:\d[\d:.]*\s*([+-][\d:]+)?/g;

/**
 * What to write instead, if this text is a date whose meaning depends on where it is read. Postgres takes `04.03.2024`
 * for 3 April without a word.
 */
export function ambiguousDate(text: string): string | undefined {
  const [, first = '', second = '', year = ''] = NUMBERS.exec(text) ?? [];
  if (year.length === 4) {
    const [a, b] = [Number(first), Number(second)];
    if (a === b || (a <= 12 && b > 12)) return undefined;
    const iso = (month: string, day: string): string => `${year}-${month.padStart(2, '0')}-${day.padStart(2, '0')}`;
    if (a <= 12)
      return `Write ${iso(second, first)} if the day comes first, or ${iso(first, second)} if the month does.`;
    if (b <= 12) return `Write it year first, as ${iso(second, first)}.`;
  }
  const digits = text.replace(TIME_OF_DAY, '').match(/\d+/g) ?? [];
  const lacksYear = digits.length > 0 && !digits.some(({ length }) => [4, 5, 8].includes(length));
  return year || lacksYear ? 'Write it as YYYY-MM-DD, such as 2024-03-04.' : undefined;
}
