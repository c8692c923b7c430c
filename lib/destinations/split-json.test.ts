import { chunk } from 'es-toolkit';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { splitJson } from './split-json';

test('gives each object as it was written, however the reply is cut into chunks', async () => {
  const objects = fc.array(fc.dictionary(fc.constantFrom('a', '"', '\\', '}', '[{'), fc.jsonValue({ maxDepth: 2 })), {
    maxLength: 4,
  });
  const property = fc.asyncProperty(objects, fc.integer({ min: 1, max: 9 }), async (documents, size) => {
    const texts = documents.map((document) => JSON.stringify(document));
    const reply = `{"note":"{[\\\\","results":[${texts.join(', ')}],"more":{}}`;
    const pieces = [];
    for await (const some of splitJson(
      chunk([...reply], size).map((part) => part.join('')),
      2,
    ))
      pieces.push(...some);
    expect(pieces.flatMap(({ object }) => object ?? [])).toEqual(texts);
    expect(pieces.map(({ before, object = '' }) => before + object).join('')).toBe(reply);
  });
  await fc.assert(property, { seed: 14, numRuns: 300 });
});
