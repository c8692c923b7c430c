import { HighlightStyle, syntaxHighlighting } from '@codemirror/language';
import { tags } from '@lezer/highlight';
import { EditorView } from '@uiw/react-codemirror';

const colour = (name: string): string => `var(--color-${name})`;

/** Built on the app's colour variables, so one theme serves light and dark. */
export const THEME = [
  EditorView.theme({
    '&': { height: '100%', fontSize: '0.75rem', backgroundColor: colour('surface') },
    '&.cm-focused': { outline: 'none' },
    '.cm-scroller': { fontFamily: 'var(--font-mono)', lineHeight: '1.25rem', fontVariantLigatures: 'none' },
    '.cm-content': { caretColor: colour('fg'), padding: '0.5rem 0' },
    '.cm-gutters': { backgroundColor: colour('surface'), color: colour('muted'), border: 'none' },
    '.cm-activeLine, .cm-activeLineGutter': {
      backgroundColor: `color-mix(in srgb, ${colour('hover')} 45%, transparent)`,
    },
    '.cm-tooltip, .cm-panels': { backgroundColor: colour('raised'), color: colour('fg'), borderColor: colour('line') },
    '.cm-textfield, .cm-button': { background: colour('surface'), borderColor: colour('line-strong') },
  }),
  syntaxHighlighting(
    HighlightStyle.define([
      { tag: tags.propertyName, color: colour('accent') },
      { tag: tags.string, color: colour('success') },
      { tag: [tags.comment, tags.punctuation], color: colour('muted') },
    ]),
  ),
];
