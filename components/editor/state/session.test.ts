import { afterEach, beforeEach, describe, expect, it, vi } from 'vitest';
import type { Pipeline } from '@/lib/model/definition/pipeline';
import { setAt } from '@/lib/model/edits/at-path';
import { moveField, renameField } from '@/lib/model/edits/fields';
import { parsePipeline } from '@/lib/model/file/parse';
import { printPipeline } from '@/lib/model/file/print';
import { readComments } from '@/lib/model/file/print-comments';
import { keepDraft, otherDrafts, ownDraft } from './draft';
import { cleanDraft, needsSaving, reduceSession, startSession, type Action, type Change, type Saved } from './session';

const TEXT = `name: library
source: db
destinations: []
indexes:
  - table: books
    options: { meilisearch: { primaryKey: id } }
    fields:
      - { name: id, type: long }
      - { name: id_text, column: code, type: keyword }
      - { name: title, type: text }
`;
const V1: Saved = { version: 1, definition: parsePipeline(TEXT).value!, comments: [] };
const ROOT = ['indexes', 0];
const field = (position: number) => [...ROOT, 'fields', position];

const after = (...actions: Action[]) => actions.reduce(reduceSession, startSession(cleanDraft(V1))).history.present;
const edit = (change: Change): Action => ({ type: 'edit', change, options: {} });
const UNDO: Action = { type: 'undo' };
const rename = edit((pipeline) => renameField(pipeline, field(2), 'heading'));

function typeYaml(text: string): Action {
  const { value } = parsePipeline(text);
  return { type: 'typeYaml', text, read: value && { pipeline: value, comments: readComments(text) } };
}

function typeName(text: string): Action {
  const path = [...field(1), 'name'];
  if (!text) return { type: 'type', path, waiting: { label: 'Name', text, error: 'This cannot be empty.' } };
  return { type: 'type', path, change: (pipeline) => renameField(pipeline, field(1), text).pipeline };
}

const BROKEN = `${TEXT}      # net\n      - { name: price, tpye: decimal }\n`;

describe('YAML that waits', () => {
  it('outlasts an edit in another view, and keeps that edit once it is mended', () => {
    expect(after(typeYaml(BROKEN), rename).yaml).toMatchObject({ text: BROKEN, waiting: true });
    const mended = BROKEN.replace('tpye', 'type');
    const { pipeline, comments } = after(
      typeYaml(BROKEN),
      rename,
      typeYaml(mended),
      typeYaml(mended.replace('net', 'gross')),
    );
    expect(printPipeline(pipeline, comments)).toBe(
      mended.replace('name: title', 'name: heading, column: title').replace('net', 'gross'),
    );
  });

  it('comes back with Undo after a restore', () => {
    const restored = { ...V1, version: 2 };
    const restore: Action[] = [
      { type: 'saved', saved: restored, over: 1 },
      { type: 'replace', draft: cleanDraft(restored) },
    ];
    expect(needsSaving(after(typeYaml(BROKEN), ...restore))).toBe(false);
    expect(after(typeYaml(BROKEN), ...restore, UNDO)).toMatchObject({ yaml: { text: BROKEN }, saved: { version: 2 } });
  });
});

describe('a box with an error', () => {
  const emptied = ['id_', 'id', 'i', ''].map(typeName);

  it('keeps the value from before, and nothing of what the text said on the way', () => {
    expect(after(...emptied)).toMatchObject({ pipeline: V1.definition, boxes: [{ text: '' }] });
    expect(needsSaving(after(...emptied))).toBe(true);
    expect(after(...emptied, typeName('code')).pipeline.indexes[0]?.options).toEqual({
      meilisearch: { primaryKey: 'id' },
    });
    expect(needsSaving(after(...emptied, UNDO))).toBe(false);
  });

  it('follows its field, and gives way to a new value', () => {
    const moved = edit((pipeline) => moveField(pipeline, field(1), ROOT, 0));
    expect(after(...emptied, moved).boxes[0]?.path).toEqual([...field(0), 'name']);
    expect(
      after(
        ...emptied,
        edit((pipeline) => renameField(pipeline, field(1), 'x')),
      ).boxes,
    ).toEqual([]);
  });
});

describe('a newer version', () => {
  const V2: Saved = { ...V1, version: 2, definition: { ...V1.definition, onError: 'skip' } };

  it('is not taken back by undoing a merge and saving', () => {
    const pipeline: Pipeline = { ...after(rename).pipeline, onError: 'skip' };
    const merge: Action = { type: 'merge', saved: V2, merged: { pipeline, comments: [] } };
    const save: Action = {
      type: 'saved',
      saved: { version: 3, definition: pipeline, comments: [] },
      over: 2,
      sent: pipeline,
    };
    expect([after(rename, merge, UNDO), after(rename, merge, save, UNDO)].map(({ saved }) => saved.version)).toEqual([
      1, 1,
    ]);
  });

  it('can be undone when it holds the edits of this draft', () => {
    const saved = { ...V1, version: 2, definition: after(rename).pipeline };
    expect(after(rename, { type: 'follow', saved }, UNDO)).toMatchObject({ saved, pipeline: V1.definition });
  });

  it('leaves what was undone to Redo', () => {
    expect(after(rename, UNDO, { type: 'follow', saved: V2 }, { type: 'redo' }).pipeline).toEqual(
      after(rename).pipeline,
    );
  });

  it('does not overwrite an edit that was made while it was being saved', () => {
    const save: Action = { type: 'saved', saved: V2, over: 1, sent: V2.definition };
    expect(
      after(
        edit(() => V2.definition),
        rename,
        save,
      ).pipeline,
    ).toEqual({ ...after(rename).pipeline, onError: 'skip' });
  });
});

describe('stored drafts', () => {
  const storage = (items: Record<string, string> = {}) =>
    Object.setPrototypeOf(items, {
      getItem: (key: string) => items[key] ?? null,
      setItem: (key: string, value: string) => (items[key] = value),
      removeItem: (key: string) => delete items[key],
    });
  beforeEach(() => void vi.stubGlobal('localStorage', storage()).stubGlobal('sessionStorage', storage()));
  afterEach(() => void vi.unstubAllGlobals());

  it('hold everything that was typed, in one copy however often the tab is reloaded', () => {
    const { path, ...draft } = after(typeYaml(`# ours\n${TEXT}`), typeYaml(BROKEN), rename, typeName(''));
    for (const editorId of ['1', '2']) keepDraft('ann', editorId, draft);
    expect(ownDraft('ann', V1)).toMatchObject({ ...draft, yaml: { text: BROKEN, read: draft.yaml?.read } });
    expect([otherDrafts('ann', [], V1).length, otherDrafts('ann', ['2'], V1), otherDrafts('an', [], V1)]).toEqual([
      1,
      [],
      [],
    ]);
  });

  it('open as version 0.1 stored them', () => {
    const { pipeline } = after(rename);
    localStorage.setItem(
      'ann',
      JSON.stringify({ saved: { version: 1, definition: V1.definition }, pipeline, brokenYaml: BROKEN }),
    );
    keepDraft('ann', '1', cleanDraft(V1));
    expect(otherDrafts('ann', ['1'], V1)).toMatchObject([
      { key: 'ann', draft: { saved: V1, pipeline, yaml: { text: BROKEN } } },
    ]);
  });

  it('open as YAML where the format refuses the mapping', () => {
    keepDraft('ann', '1', after(edit((pipeline) => setAt(pipeline, [...field(2), 'weight'], -1))));
    expect(ownDraft('ann', V1)?.yaml).toMatchObject({ waiting: true, text: expect.stringContaining('weight: -1') });
  });
});
