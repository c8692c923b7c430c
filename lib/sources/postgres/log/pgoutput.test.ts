// The frames are put together from the protocol's description, so that they owe nothing to the decoder.
import { expect, test } from 'vitest';
import { decodeFrame, encodeStatus, UNCHANGED } from './pgoutput';

const int = (bytes, value) =>
  Buffer.from(
    BigInt(value)
      .toString(16)
      .padStart(bytes * 2, '0'),
    'hex',
  );
const bytes = (...parts) => Buffer.concat(parts.map((part) => Buffer.from(part)));
const data = (...parts) => bytes('w', int(8, 1), int(8, 2), int(8, 3), ...parts);
const text = (value) => bytes('t', int(4, Buffer.from(value).length), value);
const tuple = (...values) => bytes(int(2, values.length), ...values);
const column = (inIdentity, name) => bytes(int(1, inIdentity), `${name}\0`, int(4, 23), int(4, 0xffffffff));
const OID = 0xfffffff0;
const row = { type: 'row', oid: OID, whole: false, inserted: false };

test.each([
  ['a keepalive', bytes('k', int(8, 2n ** 63n), int(8, 5), int(1, 0)), { type: 'keepalive', position: 2n ** 63n }],
  [
    'a begin, in microseconds since 2000',
    data('B', int(8, 9), int(8, 86_400_001_999), int(4, 0xf0000001)),
    { type: 'begin', xid: 0xf0000001, committedAt: new Date('2000-01-02T00:00:00.001Z') },
  ],
  [
    'a commit, at its end',
    data('C', int(1, 0), int(8, 10), int(8, 20), int(8, 30)),
    { type: 'commit', position: 20n, time: 30n },
  ],
  [
    'a relation',
    data('R', int(4, OID), 'public\0', 'items\0', 'd', int(2, 2), column(1, 'id'), column(0, 'größe')),
    {
      type: 'relation',
      oid: OID,
      columns: [
        { name: 'id', inIdentity: true },
        { name: 'größe', inIdentity: false },
      ],
    },
  ],
  [
    'an insert',
    data('I', int(4, OID), 'N', tuple(text('1'), 'n', text(''))),
    { ...row, inserted: true, after: ['1', null, ''] },
  ],
  [
    'an update that keeps its key',
    data('U', int(4, OID), 'N', tuple(text('1'), 'u')),
    { ...row, after: ['1', UNCHANGED] },
  ],
  [
    'an update of the key',
    data('U', int(4, OID), 'K', tuple(text('1'), 'n'), 'N', tuple(text('2'), text('é'))),
    { ...row, before: ['1', null], after: ['2', 'é'] },
  ],
  [
    'a delete under full identity',
    data('D', int(4, OID), 'O', tuple(text('1'), text('a'))),
    { ...row, whole: true, before: ['1', 'a'] },
  ],
  ['a truncate', data('T', int(4, 2), int(1, 1), int(4, 5), int(4, 6)), { type: 'truncate', oids: [5, 6] }],
  ['an origin, which says nothing of rows', data('O', int(8, 1), 'elsewhere\0'), undefined],
])('decodes %s', (_, frame, expected) => {
  expect(decodeFrame(frame, 'utf8')).toEqual(expected);
});

test('outside UTF-8, each byte stays one character', () => {
  const frame = data('I', int(4, 1), 'N', tuple(text([0x81, 0xe9])));
  expect(decodeFrame(frame, 'latin1').after).toEqual(['\x81\xe9']);
});

test('a status says that the position is written, flushed and applied', () => {
  const status = encodeStatus(2n ** 40n, true);
  expect(status.subarray(0, 25)).toEqual(bytes('r', int(8, 2 ** 40), int(8, 2 ** 40), int(8, 2 ** 40)));
  expect([status.length, status.at(-1)]).toEqual([34, 1]);
});
