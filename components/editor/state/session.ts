import { isEqual } from 'es-toolkit';
import { valueAt } from '@/lib/model/edits/at-path';
import type { Edited } from '@/lib/model/edits/fields';
import { record, redo, startHistory, undo, type History } from '@/lib/model/edits/history';
import { entryPath, parentOf } from '@/lib/model/edits/outline';
import type { Path } from '@/lib/model/errors';
import type { Pipeline } from '@/lib/model/pipeline';

export interface Saved {
  version: number;
  definition: Pipeline;
}

/** All that the editor remembers. Each step of the history holds the mapping and what was selected in it. */
export interface Session {
  /** The version that the edits started from. */
  saved: Saved;
  history: History<Edited>;
  inspecting: boolean;
  /** The level that the tables pane stays on while fields are added from it. */
  pinnedLevel?: Path;
  /** Text in the YAML view that is not a pipeline yet. */
  brokenYaml?: string;
}

export interface EditOptions {
  /** Edits in a row with the same subject are one step of the history. */
  subject?: string;
  inspect?: boolean;
  pinLevel?: Path;
}

export type Change = (pipeline: Pipeline) => Pipeline | Edited;

export type Action =
  | { type: 'edit'; change: Change; options: EditOptions }
  | { type: 'select'; path: Path; inspect?: boolean }
  | { type: 'undo' | 'redo' }
  | { type: 'rebase' | 'follow'; saved: Saved }
  | { type: 'breakYaml'; text: string };

export function startSession(saved: Saved): Session {
  return { saved, history: startHistory({ pipeline: saved.definition, path: entryPath(0) }), inspecting: false };
}

export function needsSaving({ saved, history, brokenYaml }: Session): boolean {
  return brokenYaml !== undefined || !isEqual(history.present.pipeline, saved.definition);
}

export function reduceSession(session: Session, action: Action): Session {
  const { saved, history, inspecting } = session;
  switch (action.type) {
    case 'edit': {
      const { subject, inspect = inspecting, pinLevel } = action.options;
      const result = action.change(history.present.pipeline);
      const { pipeline, path } = 'pipeline' in result ? result : { ...history.present, pipeline: result };
      const step = { pipeline, path: existing(pipeline, path) };
      const unchanged = pipeline === history.present.pipeline;
      const next = unchanged ? { ...history, present: step } : record(history, step, subject);
      return { saved, history: next, inspecting: inspect, pinnedLevel: pinLevel };
    }
    case 'select': {
      const present = { ...history.present, path: existing(history.present.pipeline, action.path) };
      const next = { ...history, present, subject: undefined };
      return { ...session, history: next, inspecting: action.inspect ?? inspecting, pinnedLevel: undefined };
    }
    case 'undo':
      return { saved, inspecting, history: session.brokenYaml === undefined ? undo(history) : history };
    case 'redo':
      return { saved, inspecting, history: redo(history) };
    case 'rebase':
      return { ...session, saved: action.saved, history: { ...history, subject: undefined } };
    case 'follow':
      return reduceSession(startSession(action.saved), {
        type: 'select',
        path: history.present.path,
        inspect: inspecting,
      });
    case 'breakYaml':
      return { ...session, brokenYaml: action.text };
  }
}

function existing(pipeline: Pipeline, path: Path): Path {
  if (path.length < 2) return entryPath(0);
  return valueAt(pipeline, path) === undefined ? existing(pipeline, parentOf(path)) : path;
}
