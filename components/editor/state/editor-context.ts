import { createContext, createElement, useContext, type Dispatch, type ReactNode } from 'react';
import type { ConnectionType, EngineType } from '@/lib/model/connections/connection';
import type { IndexEntry, Pipeline } from '@/lib/model/definition/pipeline';
import { setAt, valueAt } from '@/lib/model/edits/at-path';
import type { Edited } from '@/lib/model/edits/fields';
import { followPaths } from '@/lib/model/edits/parts';
import type { Path, Problem } from '@/lib/model/errors';
import type { Action, Change, Draft, EditOptions, Session } from './session';
import type { Findings } from './use-problems';

export interface KnownConnection {
  id: string;
  name: string;
  type: ConnectionType;
}

/** Undefined where the name is not that of an engine's connection. */
export function engineTypeOf(connections: KnownConnection[], name: string | undefined): EngineType | undefined {
  const type = connections.find((connection) => connection.name === name)?.type;
  return type === 'postgres' ? undefined : type;
}

/** The draft as it stands, for every view of it. */
export interface Editor extends Draft, Pick<Session, 'inspecting' | 'pinnedLevel'> {
  pipelineId: string;
  /** A field, or the entry itself. */
  selected: Path;
  /** The position of the entry that is being edited. */
  position: number;
  entry: IndexEntry;
  problems: Problem[];
  connections: KnownConnection[];
  /** Viewers see the mapping, and neither the catalog nor any row. */
  readOnly: boolean;
}

/** These keep their identity, so rows that only act need not render again with each edit. */
export interface Actions {
  dispatch: Dispatch<Action>;
  edit(change: Change, options?: EditOptions): void;
  /** `undefined` removes the key or the item. */
  set(path: Path, value: unknown): void;
  select(path: Path, inspect?: boolean): void;
}

export function actionsFor(dispatch: Dispatch<Action>, readOnly: boolean): Actions {
  const edit: Actions['edit'] = (change, options = {}) => {
    if (!readOnly) dispatch({ type: 'edit', change, options });
  };
  return {
    dispatch,
    edit,
    set: (path, value) => edit((pipeline) => setAt(pipeline, path, value)),
    select: (path, inspect) => dispatch({ type: 'select', path, inspect }),
  };
}

export const EditorContext = createContext<Editor | null>(null);
/** The same as of the last pause in typing, for what is too costly to follow each keystroke. */
export const SettledContext = createContext<Editor | null>(null);
/** Apart from the draft, since it changes twice after each edit and few views show it. */
export const SourceCheckContext = createContext<Findings['source']>('unchecked');
export const ActionsContext = createContext<Actions | null>(null);

function provided<Value>(value: Value | null): Value {
  if (value === null) throw new Error('This component belongs inside the editor.');
  return value;
}

export function useEditor(): Editor {
  return provided(useContext(EditorContext));
}

export function useSettled(): Editor {
  return provided(useContext(SettledContext));
}

/** For an edit that first waits for the catalog. By then its field may have moved, or gone. */
export function useLateEdit(): (
  path: Path,
  change: (pipeline: Pipeline, path: Path) => Pipeline | Edited,
  options?: EditOptions,
) => void {
  const { pipeline } = useEditor();
  const { edit } = useActions();
  return (path, change, options) =>
    edit((current) => {
      const followed = followPaths(pipeline, current)(path);
      return followed && valueAt(current, followed) !== undefined ? change(current, followed) : current;
    }, options);
}

/** Its children see the settled draft in place of the present one. */
export function Settled({ children }: { children: ReactNode }): ReactNode {
  return createElement(EditorContext, { value: useSettled() }, children);
}

export function useActions(): Actions {
  return provided(useContext(ActionsContext));
}
