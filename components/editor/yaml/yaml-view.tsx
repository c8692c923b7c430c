import { isEqual } from 'es-toolkit';
import { useMemo, useState, type ReactNode } from 'react';
import { parsePipeline, type Parsed } from '@/lib/model/file/parse';
import { printPipeline } from '@/lib/model/file/print';
import type { Pipeline } from '@/lib/model/pipeline';
import { useActions, useEditor } from '../state/editor-context';
import { YamlBox } from './yaml-box';

interface Text {
  text: string;
  parsed: Parsed<Pipeline>;
}

function read(text: string): Text {
  return { text, parsed: parsePipeline(text) };
}

/** The same mapping as text. Whatever reads as a pipeline is applied at once; the rest waits, with its errors. */
export function YamlView(): ReactNode {
  const { pipeline, problems, brokenYaml, readOnly } = useEditor();
  const { edit, dispatch } = useActions();
  const [typed, setTyped] = useState<Text>();

  // What was typed keeps its comments and layout for as long as it says what the mapping says.
  const { text, parsed } = useMemo(() => {
    if (brokenYaml !== undefined) return typed?.text === brokenYaml ? typed : read(brokenYaml);
    return typed && isEqual(typed.parsed.value, pipeline) ? typed : read(printPipeline(pipeline));
  }, [brokenYaml, typed, pipeline]);
  const located = useMemo(() => (parsed.value ? parsed.locate(problems) : parsed.problems), [parsed, problems]);

  function change(next: string): void {
    const written = read(next);
    const { value } = written.parsed;
    setTyped(written);
    if (value) edit((current) => (isEqual(current, value) ? current : value), { subject: 'yaml' });
    else dispatch({ type: 'breakYaml', text: next });
  }

  return <YamlBox label="Pipeline as YAML" value={text} onChange={change} problems={located} readOnly={readOnly} />;
}
