import fc from 'fast-check';
import { expect, test } from 'vitest';
import { splitText } from './split-text';

const FAMILY = '👨‍👩‍👧';

test.each([
  ['paragraphs first', 'One. Two.\n\nThree. Four. Five.', 20, 0, ['One. Two.', 'Three. Four. Five.']],
  ['then sentences', 'It was late. We went home by bus.', 25, 0, ['It was late.', 'We went home by bus.']],
  ['then words', 'alpha beta, gamma delta', 11, 0, ['alpha beta,', 'gamma delta']],
  ['an overlap of whole words', 'one two three four five', 14, 6, ['one two three', 'three four', 'four five']],
  ['no spaces', 'abcdefghij', 4, 0, ['abcd', 'efgh', 'ij']],
  ['Japanese sentences', '今日は晴れです。明日は雨です。', 10, 0, ['今日は晴れです。', '明日は雨です。']],
  ['an emoji at a cut', `aaaaaa${FAMILY}b`, 10, 0, ['aaaaaa', `${FAMILY}b`]],
  ['an emoji longer than a passage', '👍🏽', 3, 0, ['👍', '🏽']],
  ['nothing', ' \n ', 10, 0, ['']],
])('%s', (_, text, most, overlap, passages) => expect([...splitText(text, most, overlap)]).toEqual(passages));

test('passages fit, are well formed, and lose nothing', () => {
  const piece = fc.constantFrom('a', 'word', ' ', '  ', '. ', 'Next', '\n', '\n\n', '語', '😀', FAMILY, 'é', '\u00a0');
  const property = fc.property(
    fc.array(piece, { maxLength: 120, size: 'max' }),
    fc.integer({ min: 2, max: 40 }),
    (pieces, most) => {
      const text = pieces.join('');
      const [plain, overlapping] = [[...splitText(text, most)], [...splitText(text, most, most >> 1)]];
      expect(plain.join('').replace(/\s/g, '')).toBe(text.replace(/\s/g, ''));
      for (const passage of [...plain, ...overlapping]) {
        expect([passage.length <= most, passage.isWellFormed(), text.includes(passage)]).toEqual([true, true, true]);
        expect(passage === '').toBe(text.trim() === '');
      }
      expect(text.trim().endsWith(overlapping.at(-1))).toBe(true);
    },
  );
  fc.assert(property, { seed: 16, numRuns: 200 });
});
