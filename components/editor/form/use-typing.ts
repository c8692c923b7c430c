import { attempt } from 'es-toolkit';
import { useState, type ChangeEvent, type KeyboardEvent } from 'react';
import { isParent } from '@/lib/model/definition/field';
import { pipelineSchema, type Pipeline } from '@/lib/model/definition/pipeline';
import { samePath, setAt, valueAt } from '@/lib/model/edits/at-path';
import { fieldAt, ownerOf } from '@/lib/model/edits/outline';
import type { Path } from '@/lib/model/errors';
import { checkShape } from '@/lib/model/file/check-shape';
import { useActions, useEditor } from '../state/editor-context';
import { TEXT, type Notation } from './typed-values';
import { withValue } from './use-setting';

export interface TypingOptions {
  path: Path;
  label: string;
  notation?: Notation;
  /** What an empty box stands for. Default: the key is left out. */
  whenEmpty?: string | [];
  /** For a value that other parts of the mapping must follow. */
  apply?(pipeline: Pipeline, value: string): Pipeline;
}

interface Typing {
  error?: string;
  /** Gives the box the value that it had before the typing began. */
  takeBack(): void;
  box: {
    value: string;
    onChange(event: ChangeEvent<HTMLInputElement | HTMLTextAreaElement>): void;
    onKeyDown(event: KeyboardEvent): void;
    onBlur(): void;
  };
}

/** A pipeline of only the part that holds the path, so that checking one value costs the same in any mapping. */
function narrowed(pipeline: Pipeline, path: Path): [Pipeline, Path] {
  const owner = path[0] === 'indexes' ? ownerOf(path) : [];
  const entry = pipeline.indexes[Number(owner[1] ?? 0)];
  const field = fieldAt(pipeline, owner);
  const fields = field ? [isParent(field) ? { ...field, fields: [] } : field] : [];
  const start = owner.length === 0 ? [] : ['indexes', 0, ...(field ? ['fields', 0] : [])];
  return [setAt(pipeline, ['indexes'], [{ ...entry, fields }]), [...start, ...path.slice(owner.length)]];
}

/** Each keystroke reaches the mapping, unless the format would refuse it: that text waits in the draft, with the reason. */
export function useTyping({ path, label, notation = TEXT, whenEmpty, apply }: TypingOptions): Typing {
  const { pipeline, boxes } = useEditor();
  const { dispatch } = useActions();
  const value = valueAt(pipeline, path);
  const waiting = boxes.find((box) => samePath(box.path, path));
  // Text such as "1." is on its way to another value, and must not be tidied under the cursor.
  const [typed, setTyped] = useState<{ text: string; value: unknown }>();

  function read(text: string): unknown {
    const [part, within] = narrowed(pipeline, path);
    const checked = checkShape(pipelineSchema, withValue(part, within, text === '' ? whenEmpty : notation.read(text)));
    if (checked.problems) throw new Error(text === '' ? 'This cannot be empty.' : checked.problems[0]?.message);
    return valueAt(checked.value, within);
  }

  function type(text: string): void {
    const [error, next] = attempt<unknown, Error>(() => read(text));
    setTyped(error ? undefined : { text, value: next });
    if (error) return dispatch({ type: 'type', path, waiting: { label, text, error: error.message } });
    const change = (current: Pipeline): Pipeline =>
      apply ? apply(current, String(next)) : withValue(current, path, next);
    dispatch({ type: 'type', path, change });
  }

  function takeBack(): void {
    setTyped(undefined);
    dispatch({ type: 'type', path });
  }

  const written = typed && typed.value === value ? typed.text : value === undefined ? '' : notation.write(value);
  return {
    error: waiting?.error,
    takeBack,
    box: {
      value: waiting?.text ?? written,
      onChange: (event) => type(event.target.value),
      onKeyDown: (event) => event.key === 'Escape' && waiting && takeBack(),
      onBlur() {
        setTyped(undefined);
        dispatch({ type: 'endTyping' });
      },
    },
  };
}
