import { expect, test } from 'vitest';
import { connectionSchema } from '@/lib/model/connections/connection';
import { FIELDS } from './connection-types';

test.each(connectionSchema.options.map(({ shape: { type, ...keys } }) => [type.value, Object.keys(keys)] as const))(
  'the form for %s has a field for every key',
  (type, keys) => {
    expect(FIELDS[type].map((field) => field.key).sort()).toEqual(keys.toSorted());
  },
);
