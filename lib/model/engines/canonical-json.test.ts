import fc from 'fast-check';
import { expect, test } from 'vitest';
import { canonicalJson } from './canonical-json';
import { settledNumber } from './meilisearch/settled-number';

const number = fc.stringMatching(/^-?(0|[1-9]\d{0,6})(\.\d{1,7})?$/);

test.each([[{}], [{ round: settledNumber }], [{ round: Number, dropsNullKeys: true }]])(
  'a document with no long number gets the text that it would get beside one: %o',
  (losses) => {
    const property = fc.property(fc.array(number, { minLength: 1 }), fc.string({ unit: 'binary' }), (numbers, text) => {
      const document = `{"b": [${numbers}, 0.0000001, -0.0], "10": null, "9": {"__proto__": ${JSON.stringify(text)}, "": [null]}}`;
      expect(`[${canonicalJson(document, losses)},1000]`).toBe(canonicalJson(`[${document},1e3]`, losses));
    });
    fc.assert(property, { seed: 14, numRuns: 300 });
  },
);
