import type { Pipeline } from '@/lib/model/definition/pipeline';
import { setAt, startsWith, unsetAt, valueAt } from '@/lib/model/edits/at-path';
import type { Path } from '@/lib/model/errors';
import { useActions, useEditor } from '../state/editor-context';

/** Every control of the editor is bound to one path of the mapping. */
export interface SettingProps {
  path: Path;
  label: string;
  hint?: string;
  /** In a row of controls: the label is read out but not shown. */
  bare?: boolean;
  className?: string;
}

export interface Setting<Value> {
  value: Value | undefined;
  set(value: Value | undefined): void;
  /** Marks the control that an error points at. */
  className?: string;
}

export function withValue(pipeline: Pipeline, path: Path, value: unknown): Pipeline {
  return value === undefined ? unsetAt(pipeline, path) : setAt(pipeline, path, value);
}

export function useSetting<Value>(path: Path): Setting<Value> {
  const { pipeline, problems } = useEditor();
  const { edit } = useActions();
  const invalid = problems.some((problem) => problem.severity === 'error' && startsWith(problem.path, path));
  return {
    value: valueAt(pipeline, path) as Value | undefined,
    set: (value) => edit((current) => withValue(current, path, value)),
    className: invalid ? 'border-danger' : undefined,
  };
}
