import { canonicalJson } from './canonical-json';
import type { EngineDefinition } from './definition';
import { indexShape } from './index-shape';
import { plainEncodings } from './key-rule';

export const stdout: EngineDefinition = {
  type: 'stdout',
  label: 'Standard output',
  stores: false,
  optionKeys: [],
  batchDefaults: { batchSize: 1000, maxBatchBytes: 1_000_000, flushIntervalMs: 0, concurrency: 1 },
  foldName: (name) => name,
  nameRule: () => undefined,
  plan: (target) => ({
    ...target,
    mapping: {},
    encodings: plainEncodings(target),
    notes: [],
    problems: indexShape(target.entries).problems,
  }),
  diff: () => [],
  tunes: () => true,
  concerns: () => false,
  confirms: () => true,
  normalize: (document) => canonicalJson(document),
};
