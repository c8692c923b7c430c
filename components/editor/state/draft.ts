/**
 * A tab's own draft is in its session storage, which a reload keeps and which no other tab can write to. A copy in
 * local storage outlives the tab, under a name that only one open editor has.
 */
import { attempt, isPlainObject } from 'es-toolkit';
import { z } from 'zod';
import { commentsSchema } from '@/lib/model/definition/comments';
import { pipelineSchema, type Pipeline } from '@/lib/model/definition/pipeline';
import { problemSchema } from '@/lib/model/errors';
import { printPipeline } from '@/lib/model/file/print';
import { needsSaving, sameWritten, writtenOf, type Draft, type Saved } from './session';

/** Checked later, so that a mapping which the format refuses is not lost with the rest. */
const mapping = z.custom<Pipeline>(isPlainObject);
const comments = commentsSchema.catch([]);

const storedSchema = z.object({
  saved: z.object({ version: z.int(), definition: mapping, comments }),
  pipeline: mapping,
  comments,
  boxes: z
    .array(z.object({ path: problemSchema.shape.path, label: z.string(), text: z.string(), error: z.string() }))
    .catch([]),
  brokenYaml: z.string().optional(),
  typedYaml: z.string().optional(),
  /** What the YAML said, where that is not the mapping. */
  read: z.object({ pipeline: pipelineSchema, comments }).optional().catch(undefined),
  editorId: z.string().optional(),
  time: z.string().optional(),
});

export interface StoredDraft {
  /** Where its copy is. */
  key: string;
  editorId?: string;
  time?: string;
  draft: Draft;
}

/** Drafts stay in this browser, apart for each person and pipeline. */
export function draftKey(person: string, pipelineId: string): string {
  return `indexloom draft ${pipelineId} ${person}`;
}

/** `crypto.randomUUID` is missing where the dashboard is reached over plain HTTP. */
export function newEditorId(): string {
  return crypto.getRandomValues(new Uint32Array(3)).join('-');
}

function copyKey(key: string, editorId?: string): string {
  return editorId === undefined ? key : `${key}\n${editorId}`;
}

function read(key: string, text: string | null, newest: Saved): StoredDraft | undefined {
  const [, stored] = attempt(() => storedSchema.parse(JSON.parse(text ?? '')));
  if (!stored) return undefined;
  const { pipeline, comments, boxes, brokenYaml, typedYaml = brokenYaml, editorId, time } = stored;
  const fits = (definition: Pipeline): boolean => pipelineSchema.safeParse(definition).success;
  const saved = fits(stored.saved.definition) ? stored.saved : newest;
  const place = { key: copyKey(key, editorId), editorId, time };
  if (!fits(pipeline)) {
    const yaml = { text: brokenYaml ?? printPipeline(pipeline, comments), waiting: true, read: writtenOf(saved) };
    return { ...place, draft: { saved, ...yaml.read, boxes: [], yaml } };
  }
  const waiting = brokenYaml !== undefined;
  const yaml =
    typedYaml === undefined ? undefined : { text: typedYaml, waiting, read: stored.read ?? { pipeline, comments } };
  return { ...place, draft: { saved, pipeline, comments, boxes, yaml } };
}

function write({ saved, pipeline, comments, boxes, yaml }: Draft, editorId: string): string {
  return JSON.stringify({
    saved,
    pipeline,
    comments,
    boxes,
    [yaml?.waiting ? 'brokenYaml' : 'typedYaml']: yaml?.text,
    read: yaml && !sameWritten(yaml.read, { pipeline, comments }) ? yaml.read : undefined,
    editorId,
    time: new Date().toISOString(),
  } satisfies z.input<typeof storedSchema>);
}

/** This tab's draft. It keeps the version that it started from, so that saving it over a newer one is a conflict. */
export function ownDraft(key: string, newest: Saved): Draft | undefined {
  return read(key, attempt(() => sessionStorage.getItem(key))[1], newest)?.draft;
}

/** False when the browser refuses, as it does when its storage is full or turned off. */
export function keepDraft(key: string, editorId: string, draft: Draft): boolean {
  const text = needsSaving(draft) ? write(draft, editorId) : undefined;
  const put = (storage: Storage, name: string): void => (text ? storage.setItem(name, text) : storage.removeItem(name));
  const refusals = [
    attempt(() => {
      // The copy from before a reload is replaced. In a duplicated tab it is the other tab's, which writes it again.
      const earlier = sessionStorage.getItem(key);
      const id = storedSchema.pick({ editorId: true }).parse(JSON.parse(earlier ?? '{}')).editorId;
      if (id !== editorId && localStorage.getItem(copyKey(key, id)) === earlier)
        localStorage.removeItem(copyKey(key, id));
      put(sessionStorage, key);
    }),
    attempt(() => put(localStorage, copyKey(key, editorId))),
  ];
  return refusals.every(([refusal]) => refusal === null);
}

export function isCopyOf(storageKey: string | null, key: string, editorId: string): boolean {
  return storageKey === copyKey(key, editorId);
}

/** The copies of all but the given editors, newest first. */
export function otherDrafts(key: string, editorIds: string[], newest: Saved): StoredDraft[] {
  const passed = editorIds.map((id) => copyKey(key, id));
  return (attempt(() => Object.keys(localStorage))[1] ?? [])
    .filter((name) => (name === key || name.startsWith(copyKey(key, ''))) && !passed.includes(name))
    .flatMap((name) => read(key, localStorage.getItem(name), newest) ?? [])
    .sort((one, other) => (other.time ?? '').localeCompare(one.time ?? ''));
}

/** Stores a draft as a closed tab would have left it. */
export function leaveDraft(key: string, draft: Draft): boolean {
  const editorId = newEditorId();
  return attempt(() => localStorage.setItem(copyKey(key, editorId), write(draft, editorId)))[0] === null;
}
