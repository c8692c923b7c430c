import { expect, test } from 'vitest';
import { comparableForm } from './comparable';
import { engineOf } from './engine-of';

test.each<[string[], string, string, boolean]>([
  [['v'], '{"a":1.50}', '{"v":[0.1],"a":1.5}', true],
  [['v'], '{"a":1,"vv":1}', '{"a":1,"vv":2}', false],
  [['v'], '{"a":[]}', '{"a":null}', false],
  [['m.at'], '{"a":1}', '{"a":1,"m":{"at":"now"}}', true],
  [['r.v'], '{"r":[{"t":"x","v":[1]}]}', '{"r":[{"t":"x"}]}', true],
  [['r.v'], '{"r":[{"t":"x","v":[1]}]}', '{"r":[{"t":"y"}]}', false],
  [['*_raw'], '{"o":{"b_raw":1},"c":2}', '{"c":2}', true],
  [[], '{"d":0.12345678901234567890123}', '{"d":0.12345678901234568}', true],
  [[], '{"n":9007199254740993}', '{"n":9007199254740992}', false],
  [['*'], '{"a":1}', 'null', true],
])('without %j, %s and %s are the same: %s', (altered, sent, read, same) => {
  const form = comparableForm(engineOf('opensearch'), altered);
  expect(form(sent) === form(read)).toBe(same);
});
