import { sortBy, uniq } from 'es-toolkit';
import type { Imported } from '../api/files';
import { parsePipelineFile } from '../file/parse';
import { printPipelineFile } from '../file/print';
import type { PipelineFile } from '../pipeline';
import { describeNote, NOTE_LABELS, type ImportNote } from './conversion';

/** The notes go into the file too, so that they outlast the terminal. Reading it back finds what is left to mend. */
export function printImport(file: PipelineFile, found: ImportNote[]): Imported {
  const notes = sortBy(found, [({ kind }) => Object.keys(NOTE_LABELS).indexOf(kind)]);
  const comments = uniq(notes.map((note) => `# ${describeNote(note).replace(/[\s\p{Cc}]+/gu, ' ')}\n`));
  const text = comments.join('') + printPipelineFile(file);
  return { text, notes, problems: parsePipelineFile(text).problems };
}
