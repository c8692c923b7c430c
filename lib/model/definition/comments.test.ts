import { expect, it } from 'vitest';
import { setAt } from '../edits/at-path';
import { moveField, removeField, renameField } from '../edits/fields';
import { parsePipeline, parsePipelineFile } from '../file/parse';
import { printPipeline, printPipelineFile } from '../file/print';
import { readComments } from '../file/print-comments';
import { carryOver, commentsSchema } from './comments';

const TEXT = `# Owned by the catalogue team
name: library # not "books"
source: db
destinations: []
indexes:
  - table: books
    filters:
      - { column: price, op: is_not_null }
      # Until the audit is over
      - { raw: "note <> 'no #1'" }
    fields:
      - { name: id, type: long }
      # Pricing
      # is net of tax
      - { name: price, type: decimal } # in euros
      - name: title
        type: text # was keyword
      - name: score
        kind: sql
        sql: |-
          rank
          # 2
        type: long
# - { name: old, type: text }
`;
const pipeline = parsePipeline(TEXT).value!;
const comments = readComments(TEXT);
const field = (position: number) => ['indexes', 0, 'fields', position];

it('prints comments where they were written, and takes no "#" in a value for one', () => {
  expect(comments).toHaveLength(8);
  expect(readComments(TEXT.replaceAll('\n', '\r\n'))).toEqual(comments);
  expect(printPipeline(pipeline, comments)).toBe(TEXT);
  const file = printPipelineFile({ version: 1, pipeline }, comments);
  expect(file).toContain('\n        - { name: price, type: decimal } # in euros\n');
  expect([parsePipelineFile(file).value?.pipeline, readComments(file).length]).toEqual([pipeline, 8]);
});

it('keeps comments with their field and their filter through edits', () => {
  const moved = moveField(renameField(pipeline, field(1), 'cost').pipeline, field(1), ['indexes', 0], 0).pipeline;
  const edited = setAt(removeField(moved, field(2)).pipeline, ['indexes', 0, 'filters', 0], undefined);
  const text = printPipeline(edited, carryOver(comments, pipeline, edited));
  expect(text).toContain(`    filters:
      # Until the audit is over
      - { raw: "note <> 'no #1'" }
    fields:
      # Pricing
      # is net of tax
      - { name: cost, column: price, type: decimal } # in euros
      - { name: id, type: long }
`);
  expect(text).not.toContain('was keyword');
});

it('refuses a comment that would add to the pipeline', () => {
  for (const text of ['# a\nonError: skip', '# a\ronError: skip', 'onError: skip']) {
    expect(commentsSchema.safeParse([{ path: [], position: 'end', text }]).success).toBe(false);
  }
});
