import { partition } from 'es-toolkit';
import { keyParts, toKey, type Key } from '@/lib/model/documents/document';
import type { FoundKeys } from '@/lib/sources/feed';
import { queryArrays, type Database } from '../connection/database';
import { databaseError } from '../connection/source-error';
import { quoteText } from '../quote';

/**
 * Capture reads text in the server's own encoding, since converting it can fail: one such byte, in any column, would
 * stop the stream for good. Outside UTF-8 a string then holds one character for each byte, until `translate`.
 */
export interface ServerText {
  decoding: 'utf8' | 'latin1';
  /** SQL for a text value, as bytes that are sent unconverted. */
  bytes(sql: string): string;
  /** SQL for text that was read this way. */
  literal(text: string): string;
  translate(keys: Key[]): Promise<FoundKeys>;
}

const ASCII = /^[\0-\x7f]*$/;
const UNTRANSLATABLE = ['22P05', '22021'];

const UTF8: ServerText = {
  decoding: 'utf8',
  bytes: (sql) => sql,
  literal: quoteText,
  translate: async (keys) => ({ keys, unreadable: [] }),
};

export async function serverText(source: Database): Promise<ServerText> {
  const { encoding } = await source.identify();
  if (encoding === 'UTF8') return UTF8;

  const literal = (text: string): string =>
    `convert_from('\\x${Buffer.from(text, 'latin1').toString('hex')}', ${quoteText(encoding)})`;

  /** One key that cannot be converted fails the query, so the keys are halved until it is alone. */
  async function convert(keys: Key[]): Promise<[translated: Key[], unreadable: Key[]]> {
    if (keys.length === 0) return [[], []];
    const text = `values ${keys.map((key) => `(${keyParts(key).map(literal)})`)}`;
    try {
      return [(await queryArrays(source, text)).map(toKey), []];
    } catch (error) {
      if (!UNTRANSLATABLE.includes(databaseError(error)?.code ?? '')) throw error;
      if (keys.length === 1) return [[], [toKey(keyParts(keys[0]!).map(escapeBytes))]];
      const first = await convert(keys.slice(0, keys.length >> 1));
      const second = await convert(keys.slice(keys.length >> 1));
      return [first[0].concat(second[0]), first[1].concat(second[1])];
    }
  }

  return {
    decoding: 'latin1',
    bytes: (sql) => `convert_to(${sql}, ${quoteText(encoding)})`,
    literal,
    async translate(keys) {
      const [plain, others] = partition(keys, (key) => ASCII.test(key));
      const [translated, unreadable] = await convert(others);
      return { keys: plain.concat(translated), unreadable };
    },
  };
}

function escapeBytes(text: string): string {
  return text.replace(/[\x80-\xff]/g, (byte) => `\\x${byte.charCodeAt(0).toString(16)}`);
}
