import type { Collection } from './collection';
import { filterRows } from './filter';
import { refuse, type Field } from './schema';
import { textOf, type Document } from './values';

/**
 * References as a pre-release of 30 was seen to keep them: tied to the collection that the name reached when the
 * schema was made, with deletes that cascade. No exchange was recorded, so the messages are from Typesense's source.
 */
export class References {
  private readonly ties: { holder: Collection; field: Field; collection: string; key: string }[] = [];

  constructor(
    private readonly collections: Map<string, Collection>,
    private readonly aliases: Map<string, string>,
  ) {}

  tie(holder: Collection): void {
    for (const field of holder.schema.fields) {
      const [name = '', key] = field.reference?.split(/\.(.*)/s) ?? [];
      if (key) this.ties.push({ holder, field, collection: this.resolve(name), key });
    }
  }

  check(holder: Collection, document: Document): void {
    for (const { field, collection, key } of this.ties.filter(
      (tie) => tie.holder === holder && !tie.field.async_reference,
    )) {
      const target = this.collections.get(collection) ?? refuse(`Referenced collection \`${collection}\` not found.`);
      for (const value of textsOf(holder, document, field.name)) {
        if (!target.living().some((row) => textsOf(target, row.document, key).includes(value)))
          refuse(`Reference document having \`${key}:= ${value}\` not found in the collection \`${collection}\`.`);
      }
    }
  }

  cascade(target: Collection, removed: Document): void {
    for (const { holder, field, collection, key } of this.ties) {
      if (collection !== target.schema.name || field.cascade_delete === false) continue;
      const gone = textsOf(target, removed, key);
      for (const row of holder.living())
        if (textsOf(holder, row.document, field.name).some((value) => gone.includes(value))) holder.remove(row);
    }
  }

  /** Turns a filter such as `$artists(name:=Ann)` into one on the holder's own ids. */
  join(holder: Collection, filter: string): string {
    const [, name, inner = ''] = /^\$(.+?)\((.*)\)$/s.exec(filter) ?? [];
    if (!name) return filter;
    const tie =
      this.ties.find((one) => one.holder === holder && one.collection === this.resolve(name)) ??
      refuse(`Failed to join on \`${name}\`: No reference field found.`);
    const target = this.collections.get(tie.collection)!;
    const keys = filterRows(target, inner).flatMap((row) => textsOf(target, row.document, tie.key));
    const rows = holder
      .living()
      .filter((row) => textsOf(holder, row.document, tie.field.name).some((key) => keys.includes(key)));
    return `id:[${rows.map((row) => row.document.get('id')).join(',')}]`;
  }

  private resolve(name: string): string {
    return this.collections.has(name) ? name : (this.aliases.get(name) ?? name);
  }
}

function textsOf(collection: Collection, document: Document, field: string): string[] {
  return collection.valuesOf(document, field).map(textOf);
}
