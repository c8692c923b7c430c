import { compact } from 'es-toolkit';
import { EXACT, JSON_TEXT, type Notation } from '@/components/editor/form/typed-values';
import type { SourceKey } from '@/lib/model/definition/search';

function words(text: string): string[] {
  return compact(text.split(/[,\n]/).map((word) => word.trim()));
}

export const WORD_LIST: Notation = { read: words, write: (value) => (value as string[]).join(', ') };

/** One group to a line. */
export const SYNONYM_GROUPS: Notation = {
  read(text) {
    const groups = text
      .split('\n')
      .map(words)
      .filter((group) => group.length > 0);
    const alone = groups.find((group) => group.length === 1);
    if (alone) throw new Error(`Give "${alone[0]}" a synonym, after a comma.`);
    return groups;
  },
  write: (value) => (value as string[][]).map((group) => group.join(', ')).join('\n'),
};

/** `12, 40`, or JSON where a key has several columns or holds a comma. */
export const KEY_LIST: Notation = {
  read: (text) => (text.trimStart().startsWith('[') ? JSON_TEXT.read(text) : words(text).map(EXACT.read)),
  write(value) {
    const keys = value as SourceKey[];
    const plain = keys.map((key) => EXACT.write(key)).join(', ');
    return keys.some(Array.isArray) || words(plain).length !== keys.length ? JSON.stringify(keys) : plain;
  },
};
