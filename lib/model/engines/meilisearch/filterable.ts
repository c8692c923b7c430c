import type { Json } from '@/lib/model/definition/primitives';
import { isJsonObject, objectAt } from '../merge-json';

/**
 * Whether `filterableAttributes` lets a search filter or count by this field. An item is a name, which covers what lies
 * below it, or a rule with patterns. The first that matches decides.
 */
export function isFilterable(rules: Json | undefined, field: string): boolean {
  const rule = [rules ?? []]
    .flat()
    .find((one) =>
      isJsonObject(one)
        ? [one.attributePatterns].flat().some((pattern) => matches(String(pattern), field))
        : `${field}.`.startsWith(`${one}.`),
    );
  if (!isJsonObject(rule)) return rule !== undefined;
  const { equality = true, comparison } = objectAt(objectAt(rule, 'features'), 'filter');
  return Boolean(equality || comparison);
}

/** A star counts only at either end. */
function matches(pattern: string, field: string): boolean {
  const [, before, text = '', after] = /^(\*?)(.*?)(\*?)$/s.exec(pattern) ?? [];
  if (before) return after ? field.includes(text) : field.endsWith(text);
  return after ? field.startsWith(text) : field === text;
}
