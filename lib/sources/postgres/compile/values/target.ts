import type { FieldOf, ValueType } from '@/lib/model/definition/field';
import type { Encoding } from '@/lib/model/documents/encoding';
import { IndexloomError } from '@/lib/model/errors';
import { suggestType } from '@/lib/model/suggestions/suggest-type';
import type { Operand } from '../operand';

/** What a value must become. Each conversion gives SQL for its JSON text, or for null. */
export interface Target extends ValueType, Pick<FieldOf<'column'>, 'array' | 'transforms'> {
  encoding: Encoding;
  /** A collation that knows upper and lower case beyond ASCII, whatever the database's locale. */
  caseCollation: string;
  /** SQL that rejects the document, because `value` is not what is `expected`. */
  fault(expected: string, value: string): string;
}

/** Thrown where no value of the source type could be converted. */
export class TypeMismatch extends IndexloomError {
  constructor(message: string, remedy: string) {
    super('type_mismatch', message, { remedy });
  }
}

export function mismatch(source: Operand, wanted: string): TypeMismatch {
  const { type, array } = suggestType(source);
  const remedy = `Use "type: ${type}"${array ? ' with "array: true"' : ''}, or convert the value in a sql field.`;
  return new TypeMismatch(`A value of type ${source.type.display} cannot become ${wanted}`, remedy);
}

/** `converted` where the condition holds, null where the value is null, and a fault otherwise. */
export function guarded(value: string, condition: string, converted: string, fault: string): string {
  return `case when ${condition} then ${converted} when ${value} is not null then ${fault} end`;
}

/** Under "C", since some collations refuse patterns and others widen their classes. */
export function matches(text: string, pattern: string): string {
  return `${text} collate "C" ~* '^[[:space:]]*(${pattern})[[:space:]]*$'`;
}
