import { yaml } from '@codemirror/lang-yaml';
import { lintGutter, setDiagnostics, type Diagnostic } from '@codemirror/lint';
import CodeMirror, { EditorView } from '@uiw/react-codemirror';
import { useEffect, useMemo, useState, type ReactNode } from 'react';
import { ToneIcon } from '@/components/ui/notice';
import type { Problem } from '@/lib/model/errors';
import { THEME } from './theme';

const SETUP = { foldGutter: false, drawSelection: false, autocompletion: false, highlightSelectionMatches: false };

interface YamlBoxProps {
  label: string;
  value: string;
  onChange(text: string): void;
  /** Each is marked on its line, and listed below. */
  problems: Problem[];
  readOnly?: boolean;
}

function diagnosticOf(view: EditorView, { line = 1, severity, message, remedy }: Problem): Diagnostic {
  const { from, to, text } = view.state.doc.line(Math.min(line, view.state.doc.lines));
  return {
    from: Math.min(from + text.search(/\S|$/), to),
    to,
    severity,
    message: remedy ? `${message}\n${remedy}` : message,
  };
}

export function YamlBox({ label, value, onChange, problems, readOnly }: YamlBoxProps): ReactNode {
  const [view, setView] = useState<EditorView>();
  const extensions = useMemo(
    () => [
      yaml(),
      lintGutter(),
      EditorView.lineWrapping,
      EditorView.contentAttributes.of({ 'aria-label': label, tabindex: '0' }),
    ],
    [label],
  );

  useEffect(() => {
    view?.dispatch(
      setDiagnostics(
        view.state,
        problems.map((problem) => diagnosticOf(view, problem)),
      ),
    );
  }, [view, problems]);

  function goTo(problem: Problem): void {
    view?.dispatch({ selection: { anchor: diagnosticOf(view, problem).from }, scrollIntoView: true });
    view?.focus();
  }

  return (
    <>
      <CodeMirror
        value={value}
        onChange={onChange}
        onCreateEditor={setView}
        readOnly={readOnly}
        theme={THEME}
        extensions={extensions}
        basicSetup={SETUP}
        indentWithTab={false}
        className="min-h-0 flex-1"
      />
      {problems.length > 0 && (
        <ul aria-label="Problems in the YAML" className="max-h-36 shrink-0 overflow-y-auto border-t bg-canvas py-1">
          {problems.map((problem, position) => (
            <li key={position}>
              <button
                type="button"
                className="flex w-full gap-2 px-4 py-1 text-left text-xs leading-5 hover:bg-subtle"
                onClick={() => goTo(problem)}
              >
                <ToneIcon tone={problem.severity === 'error' ? 'danger' : 'warning'} />
                <span className="shrink-0 text-muted tabular-nums">Line {problem.line ?? 1}</span>
                <span className="min-w-0 wrap-anywhere">
                  {problem.message} <span className="text-muted">{problem.remedy}</span>
                </span>
              </button>
            </li>
          ))}
        </ul>
      )}
    </>
  );
}
