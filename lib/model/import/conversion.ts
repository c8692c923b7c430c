import { sortBy, uniq } from 'es-toolkit';
import { z } from 'zod';
import type { Imported } from '../api/files';
import type { Table } from '../catalog';
import type { PipelineFile } from '../definition/pipeline';
import type { TableName } from '../definition/relation';
import { parsePipelineFile } from '../file/parse';
import { printPipelineFile } from '../file/print';

export const IMPORT_TOOLS = ['pgsync', 'flusso'] as const;
export type ImportTool = (typeof IMPORT_TOOLS)[number];

/** The first is the default. */
export const IMPORT_ENGINES = ['opensearch', 'elasticsearch'] as const;
export type ImportEngine = (typeof IMPORT_ENGINES)[number];

export const foreignFileSchema = z.strictObject({ name: z.string().min(1).max(1000), text: z.string() });
export type ForeignFile = z.infer<typeof foreignFileSchema>;

export const NOTE_LABELS = { dropped: 'Not carried over', guessed: 'Guessed', differs: 'Differs' } as const;

export const importNoteSchema = z.object({
  kind: z.enum(['dropped', 'guessed', 'differs']),
  place: z.string().describe('The index, and the field within it.'),
  message: z.string(),
});
export type ImportNote = z.infer<typeof importNoteSchema>;

/** Answers nothing when there is no database to ask. */
export type Catalog = (name: TableName) => Table | undefined;

/** The first file is the tool's main one. */
export type Converter = (files: [ForeignFile, ...ForeignFile[]], catalog: Catalog, notes: Notes) => PipelineFile;

/** Collects all that a conversion leaves out, guesses or changes. It names keys and never quotes their values. */
export class Notes {
  constructor(
    readonly list: ImportNote[] = [],
    private readonly place = '',
  ) {}

  /** The same list, for a part of this place. */
  at(name: string): Notes {
    return new Notes(this.list, this.place ? `${this.place}.${name}` : name);
  }

  add(kind: ImportNote['kind'], message: string): void {
    this.list.push({ kind, place: this.place, message });
  }

  /** Lists the keys that the converter did not take. `advice` says what to do about those that it knows of. */
  leftOver(rest: object, advice: Record<string, string> = {}): void {
    for (const [key, value] of Object.entries(rest)) {
      const isEmpty = value === undefined || value === null || (Array.isArray(value) && value.length === 0);
      if (!isEmpty)
        this.add('dropped', `"${key}": ${Object.hasOwn(advice, key) ? advice[key] : 'Indexloom has no such setting.'}`);
    }
  }
}

export function describeNote({ kind, place, message }: ImportNote): string {
  return `${NOTE_LABELS[kind]}${place && ` (${place})`}: ${message}`;
}

/** The notes go into the file too, so that they outlast the terminal. Reading it back finds what is left to mend. */
export function printImport(file: PipelineFile, found: ImportNote[]): Imported {
  const notes = sortBy(found, [({ kind }) => Object.keys(NOTE_LABELS).indexOf(kind)]);
  const comments = uniq(notes.map((note) => `# ${describeNote(note).replace(/[\s\p{Cc}]+/gu, ' ')}\n`));
  const text = comments.join('') + printPipelineFile(file);
  return { text, notes, problems: parsePipelineFile(text).problems };
}
