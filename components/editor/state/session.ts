/**
 * Everything that is typed is part of one draft: the mapping, its comments, YAML that cannot be read yet, and the text
 * of a box with an error. Each step of the history is a whole draft, so no action loses what Undo cannot bring back.
 */
import { isEqual } from 'es-toolkit';
import { carryOver, sameComments, type Comment, type Written } from '@/lib/model/definition/comments';
import type { Pipeline } from '@/lib/model/definition/pipeline';
import { samePath, valueAt } from '@/lib/model/edits/at-path';
import type { Edited } from '@/lib/model/edits/fields';
import { record, redo, startHistory, undo, type History } from '@/lib/model/edits/history';
import { mergePipelines } from '@/lib/model/edits/merge';
import { entryPath, ownerOf, parentOf } from '@/lib/model/edits/outline';
import type { Path } from '@/lib/model/errors';

export interface Saved {
  version: number;
  definition: Pipeline;
  comments: Comment[];
}

/** Text that the format refuses. The mapping keeps the value that it had before the typing began. */
export interface WaitingBox {
  path: Path;
  label: string;
  text: string;
  error: string;
}

export interface TypedYaml {
  text: string;
  /** It is not a pipeline yet. */
  waiting: boolean;
  /** What the text said when it could last be read. Other views may have edited the mapping since. */
  read: Written;
  /** Where it went against those edits. */
  overruled?: string[];
}

export interface Draft extends Written {
  /** The version that the edits started from. */
  saved: Saved;
  yaml?: TypedYaml;
  boxes: WaitingBox[];
}

/** A draft, and what was selected in it. */
export type Step = Draft & { path: Path };

export interface Session {
  history: History<Step>;
  inspecting: boolean;
  /** The level that the tables pane stays on while fields are added from it. */
  pinnedLevel?: Path;
}

export interface EditOptions {
  inspect?: boolean;
  pinLevel?: Path;
}

export type Change = (pipeline: Pipeline) => Pipeline | Edited;

export type Action =
  | { type: 'edit'; change: Change; options: EditOptions }
  | { type: 'select'; path: Path; inspect?: boolean }
  | { type: 'undo' | 'redo' }
  /** A box's whole text so far: it gives a change, or it waits. With neither, the typing is taken back. */
  | { type: 'type'; path: Path; change?(pipeline: Pipeline): Pipeline; waiting?: Omit<WaitingBox, 'path'> }
  | { type: 'typeYaml'; text: string; read?: Written }
  | { type: 'endTyping' | 'dropWaiting' | 'printYaml' }
  /** Puts another draft in the place of this one. */
  | { type: 'replace'; draft: Draft }
  | { type: 'merge'; saved: Saved; merged: Written }
  /** This tab saved a version on top of the version `over`. */
  | { type: 'saved'; saved: Saved; over: number; sent?: Pipeline }
  | { type: 'follow'; saved: Saved };

export function writtenOf({ definition, comments }: Saved): Written {
  return { pipeline: definition, comments };
}

export function cleanDraft({ version, definition, comments }: Saved): Draft {
  return { saved: { version, definition, comments }, pipeline: definition, comments, boxes: [] };
}

/** One Undo leads from a resumed draft to the version that it started from. */
export function startSession(draft: Draft): Session {
  const session = { history: startHistory({ ...cleanDraft(draft.saved), path: entryPath(0) }), inspecting: false };
  return needsSaving(draft) ? reduceSession(session, { type: 'replace', draft }) : session;
}

export function sameWritten(one: Written, other: Written): boolean {
  return isEqual(one.pipeline, other.pipeline) && sameComments(one.comments, other.comments);
}

export function hasWaitingText({ yaml, boxes }: Pick<Draft, 'yaml' | 'boxes'>): boolean {
  return boxes.length > 0 || yaml?.waiting === true;
}

/** Whether the draft holds anything that a version lacks; by default, the one that it started from. */
export function needsSaving(draft: Draft, saved = draft.saved): boolean {
  return hasWaitingText(draft) || !sameWritten(draft, writtenOf(saved));
}

/** With nothing to lose, a version that was saved elsewhere simply takes over. */
export function canFollow(draft: Draft, newest: Saved): boolean {
  return newest.version > draft.saved.version && !(needsSaving(draft) && needsSaving(draft, newest));
}

export function reduceSession(session: Session, action: Action): Session {
  const { history, inspecting } = session;
  const { present } = history;
  const recorded = (step: Step, subject?: string): Session => ({
    inspecting,
    history: record(history, { ...step, path: existing(step.pipeline, step.path) }, subject),
  });
  switch (action.type) {
    case 'edit': {
      const { inspect = inspecting, pinLevel } = action.options;
      const result = action.change(present.pipeline);
      const { pipeline, path } = 'pipeline' in result ? result : { pipeline: result, path: present.path };
      const next =
        pipeline === present.pipeline
          ? { ...history, present: { ...present, path: existing(pipeline, path) }, subject: undefined }
          : recorded({ ...edited(present, { pipeline }), path }).history;
      return { history: next, inspecting: inspect, pinnedLevel: pinLevel };
    }
    case 'select': {
      const step = { ...present, path: existing(present.pipeline, action.path) };
      return { history: { ...history, present: step, subject: undefined }, inspecting: action.inspect ?? inspecting };
    }
    case 'undo':
      return { inspecting, history: undo(history) };
    case 'redo':
      return { inspecting, history: redo(history) };
    case 'type': {
      const { path, change, waiting } = action;
      const subject = JSON.stringify(path);
      // Each keystroke starts again from before the first, so what the text said on the way leaves no trace.
      const before = history.subject === subject ? { ...undo(history), future: [] } : history;
      const boxes = before.present.boxes.filter((box) => !samePath(box.path, path));
      if (!change && !waiting && boxes.length === before.present.boxes.length) return { ...session, history: before };
      const step = {
        ...before.present,
        pipeline: change?.(before.present.pipeline) ?? before.present.pipeline,
        yaml: whileWaiting(before.present.yaml),
        boxes: waiting ? [...boxes, { ...waiting, path }] : boxes,
      };
      return recorded(step, change || waiting ? subject : undefined);
    }
    case 'typeYaml':
      return recorded(withYaml(present, action.text, action.read), 'yaml');
    case 'endTyping':
      return history.subject === undefined ? session : { ...session, history: { ...history, subject: undefined } };
    case 'dropWaiting':
      return recorded({ ...present, boxes: [], yaml: present.yaml?.waiting ? undefined : present.yaml });
    case 'printYaml':
      return recorded({ ...present, yaml: undefined });
    case 'replace':
      return recorded({ ...action.draft, path: selectedIn(present, action.draft.pipeline) });
    case 'merge': {
      const path = selectedIn(present, action.merged.pipeline);
      return recorded({ ...edited(present, action.merged), saved: cleanDraft(action.saved).saved, path });
    }
    case 'saved': {
      const { saved } = cleanDraft(action.saved);
      // A step from before a merge keeps its own start, or saving it would take back what the merge brought.
      const rebased = (step: Step): Step => (step.saved.version === action.over ? { ...step, saved } : step);
      // The server seals secrets, so what it stored may differ from what was sent.
      const altered = present.pipeline === action.sent && !isEqual(action.sent, saved.definition);
      const step = altered ? edited(present, { pipeline: saved.definition, comments: present.comments }) : present;
      const next = { past: history.past.map(rebased), present: rebased(step), future: history.future.map(rebased) };
      return { ...session, history: next };
    }
    case 'follow': {
      // It holds just these edits, as after a save whose answer was lost, so Undo should work as after any save.
      if (needsSaving(present) && !needsSaving(present, action.saved))
        return reduceSession(session, { type: 'saved', saved: action.saved, over: present.saved.version });
      const step = { ...cleanDraft(action.saved), path: selectedIn(present, action.saved.definition) };
      return { inspecting, history: { ...history, present: step, subject: undefined } };
    }
  }
}

function whileWaiting(yaml?: TypedYaml): TypedYaml | undefined {
  return yaml?.waiting ? yaml : undefined;
}

/** Comments and waiting text follow their fields. A box's text gives way when its value or its kind is changed. */
function edited(step: Step, { pipeline, comments }: { pipeline: Pipeline; comments?: Comment[] }): Step {
  const stateOf = (root: Pipeline, path: Path): unknown[] =>
    [path, [...ownerOf(path), 'kind'], [...ownerOf(path), 'type']].map((each) => valueAt(root, each));
  const boxes = carryOver(
    step.boxes.map((box) => ({ ...box, state: stateOf(step.pipeline, box.path) })),
    step.pipeline,
    pipeline,
  ).flatMap(({ state, ...box }) => (isEqual(state, stateOf(pipeline, box.path)) ? [box] : []));
  return {
    ...step,
    pipeline,
    comments: comments ?? carryOver(step.comments, step.pipeline, pipeline),
    yaml: whileWaiting(step.yaml),
    boxes,
  };
}

/** While the text waited, other views may have edited the mapping. Those edits are kept, by a merge. */
function withYaml(step: Step, text: string, read?: Written): Step {
  const earlier = step.yaml?.read ?? { pipeline: step.pipeline, comments: step.comments };
  const overruled = step.yaml?.overruled ?? [];
  if (!read) return { ...step, yaml: { text, waiting: true, read: earlier, overruled } };
  const { clashes, ...next } = sameWritten(earlier, step)
    ? { ...read, clashes: [] }
    : mergePipelines(earlier, read, step);
  const pipeline = isEqual(next.pipeline, step.pipeline) ? step.pipeline : next.pipeline;
  const yaml = { text, waiting: false, read, overruled: [...overruled, ...clashes.map(({ subject }) => subject)] };
  return { ...edited(step, { ...next, pipeline }), yaml };
}

function selectedIn(step: Step, pipeline: Pipeline): Path {
  return carryOver([step], step.pipeline, pipeline)[0]?.path ?? existing(pipeline, step.path.slice(0, 2));
}

function existing(pipeline: Pipeline, path: Path): Path {
  if (path.length < 2) return entryPath(0);
  return valueAt(pipeline, path) === undefined ? existing(pipeline, parentOf(path)) : path;
}
