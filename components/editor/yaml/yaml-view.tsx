import { useMemo, useState, type ReactNode } from 'react';
import { Button } from '@/components/ui/button';
import type { Pipeline } from '@/lib/model/definition/pipeline';
import { parsePipeline, type Parsed } from '@/lib/model/file/parse';
import { printPipeline } from '@/lib/model/file/print';
import { readComments } from '@/lib/model/file/print-comments';
import { useActions, useEditor } from '../state/editor-context';
import { sameWritten } from '../state/session';
import { WAITING_YAML } from '../state/use-problems';
import { YamlBox } from './yaml-box';

/** The same mapping as text. Whatever reads as a pipeline is applied at once; the rest waits, with its errors. */
export function YamlView(): ReactNode {
  const { pipeline, comments, problems, saved, yaml, readOnly } = useEditor();
  const { dispatch } = useActions();
  const [typed, setTyped] = useState<{ text: string; parsed: Parsed<Pipeline> }>();

  // What was typed keeps its layout until another view edits the mapping.
  const text = useMemo(() => yaml?.text ?? printPipeline(pipeline, comments), [yaml?.text, pipeline, comments]);
  const parsed = useMemo(() => (typed?.text === text ? typed.parsed : parsePipeline(text)), [typed, text]);
  const behind = yaml !== undefined && !sameWritten(yaml.read, { pipeline, comments });
  const located = useMemo(
    () =>
      parsed.value && !behind ? parsed.locate(problems.filter(({ code }) => code !== WAITING_YAML)) : parsed.problems,
    [parsed, problems, behind],
  );

  // The box has an undo of its own, which knows nothing of versions and would take back what a merge brought.
  // So once the version is another, text that was not typed here gets a new box. A save keeps the box and its cursor.
  const [box, setBox] = useState({ key: 0, version: saved.version, text });
  if (box.text !== text) {
    const replaced = box.version !== saved.version;
    setBox(replaced ? { key: box.key + 1, version: saved.version, text } : { ...box, text });
  }

  function change(next: string): void {
    const result = parsePipeline(next);
    setTyped({ text: next, parsed: result });
    setBox({ ...box, text: next });
    dispatch({
      type: 'typeYaml',
      text: next,
      read: result.value && { pipeline: result.value, comments: readComments(next) },
    });
  }

  const overruled = [...new Set(yaml?.overruled)];
  return (
    <div className="flex min-h-0 flex-1 flex-col" onBlur={() => dispatch({ type: 'endTyping' })}>
      <YamlBox
        key={box.key}
        label="Pipeline as YAML"
        value={text}
        onChange={change}
        problems={located}
        readOnly={readOnly}
      />
      {(behind || overruled.length > 0) && (
        <div role="status" className="flex shrink-0 items-center gap-2 border-t bg-accent-soft px-4 py-2 text-xs">
          <p className="min-w-0 flex-1 wrap-anywhere">
            {behind && 'The mapping has edits that were made while this text waited. They are kept. '}
            {overruled.length > 0 && `Both changed ${overruled.join(', ')}, and there the text stands.`}
          </p>
          {!yaml?.waiting && (
            <Button size="sm" onClick={() => dispatch({ type: 'printYaml' })}>
              Show the whole mapping
            </Button>
          )}
        </div>
      )}
    </div>
  );
}
