import { attempt } from 'es-toolkit';
import { useState, type ReactNode } from 'react';
import { cn } from '@/components/ui/cn';
import { Input, Textarea } from '@/components/ui/input';
import { valueAt } from '@/lib/model/edits/at-path';
import { checkShape } from '@/lib/model/file/check-shape';
import { pipelineSchema, type Pipeline } from '@/lib/model/pipeline';
import { useActions, useEditor } from '../state/editor-context';
import { Labelled } from './labelled';
import { NUMBER, TEXT, type Notation } from './typed-values';
import { useSetting, withValue, type SettingProps } from './use-setting';

interface TextSettingProps extends SettingProps {
  notation?: Notation;
  /** What applies while the box is empty. */
  placeholder?: string | number;
  /** What an empty box stands for. Default: the key is left out. */
  whenEmpty?: string;
  rows?: number;
  /** For a value that other parts of the mapping must follow. */
  apply?(pipeline: Pipeline, value: string): Pipeline;
}

/** Each keystroke reaches the mapping, unless the format would refuse it: that text waits here, with the reason. */
export function TextSetting(props: TextSettingProps): ReactNode {
  const { path, notation = TEXT, placeholder, whenEmpty, rows, apply, ...labelled } = props;
  const { pipeline } = useEditor();
  const { edit } = useActions();
  const { value, className } = useSetting<unknown>(path);
  const [typing, setTyping] = useState<{ text: string; over: unknown; error?: string }>();
  const typed = typing?.over === value ? typing : undefined;

  function read(text: string): unknown {
    const checked = checkShape(
      pipelineSchema,
      withValue(pipeline, path, text === '' ? whenEmpty : notation.read(text)),
    );
    if (checked.problems) throw new Error(text === '' ? 'This cannot be empty.' : checked.problems[0]?.message);
    return valueAt(checked.value, path);
  }

  function change(text: string): void {
    const [error, next] = attempt<unknown, Error>(() => read(text));
    setTyping({ text, over: error ? value : next, error: error?.message });
    if (error) return;
    edit((current) => (apply ? apply(current, String(next)) : withValue(current, path, next)), {
      subject: path.join(),
    });
  }

  const Box = rows ? Textarea : Input;
  return (
    <Labelled {...labelled} error={typed?.error}>
      <Box
        {...(rows && { rows })}
        value={typed?.text ?? (value === undefined ? '' : notation.write(value))}
        placeholder={placeholder?.toString()}
        inputMode={notation === NUMBER ? 'decimal' : undefined}
        autoComplete="off"
        className={cn('font-mono text-xs', className)}
        onChange={(event) => change(event.target.value)}
        onBlur={() => typed?.error || setTyping(undefined)}
      />
    </Labelled>
  );
}

export function NumberSetting(props: Omit<TextSettingProps, 'notation'>): ReactNode {
  return <TextSetting {...props} notation={NUMBER} />;
}
