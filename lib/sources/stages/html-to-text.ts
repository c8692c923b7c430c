import { Parser } from 'htmlparser2';

const UNSEEN = new Set('script style template title noscript iframe object noembed noframes svg select'.split(' '));
const PARAGRAPHS = new Set(
  `address article aside blockquote details dl fieldset figure footer form h1 h2 h3 h4 h5 h6 header hr main nav ol p pre
  section table ul`.split(/\s+/),
);
const LINES = new Set('br caption center dd div dt figcaption legend li summary tr'.split(' '));
const CELLS = new Set(['td', 'th']);

/** What may stand between two pieces of text, from the weakest. */
const GAPS = ['', ' ', '\n', '\n\n'];

/** The text that a reader sees. A blank line stands between paragraphs, so that `split` can cut there. */
export function htmlToText(html: string): string {
  const pieces: string[] = [];
  /** For each open element, whether it hides its content. */
  const open: boolean[] = [];
  let [gap, hidden, preformatted] = [0, 0, 0];

  function part(name: string): void {
    if (hidden === 0) gap = Math.max(gap, PARAGRAPHS.has(name) ? 3 : LINES.has(name) ? 2 : Number(CELLS.has(name)));
  }
  function write(text: string): void {
    if (!text) return;
    pieces.push(pieces.length > 0 ? GAPS[gap] + text : text);
    gap = 0;
  }

  new Parser({
    onopentag(name, attributes) {
      open.push(UNSEEN.has(name) || 'hidden' in attributes);
      hidden += Number(open.at(-1));
      if (name === 'pre') preformatted += 1;
      // Two line breaks are how many editors end a paragraph.
      if (name === 'br' && gap === 2 && hidden === 0) gap = 3;
      part(name);
    },
    onclosetag(name) {
      part(name);
      hidden -= Number(open.pop() ?? false);
      if (name === 'pre') preformatted -= 1;
    },
    ontext(text) {
      if (hidden > 0) return;
      if (preformatted > 0) return write(text);
      text.split(/[ \t\n\r\f\u00a0]+/).forEach((word, at) => {
        if (at > 0) gap = Math.max(gap, 1);
        write(word);
      });
    },
  }).end(html);
  return pieces.join('').trim();
}
