import { requirePipelineFile } from '@/lib/model/file/parse';
import { describeNote, Notes, printImport, type Converter, type ForeignFile } from '../conversion';

/** Converts with no database, and reads the printed file back. */
export function convert(converter: Converter, ...files: [ForeignFile, ...ForeignFile[]]) {
  const notes = new Notes();
  const { text } = printImport(
    converter(files, () => undefined, notes),
    notes.list,
  );
  return { text, ...requirePipelineFile(text).value, notes: notes.list.map(describeNote) };
}
