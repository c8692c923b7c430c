import { z } from 'zod';
import { LIMITS } from './limits';

/** The name of a table, schema, column or field, taken exactly as written. */
export const exactName = z
  .string()
  .min(1)
  .max(LIMITS.nameLength)
  .refine((name) => !name.includes('\0'), 'A name cannot hold a NUL character');

/** A name that people choose, for a connection, pipeline or index. Stray spaces around it are dropped. */
export const label = z.string().trim().pipe(exactName);

export const sqlText = z.string().trim().min(1).max(LIMITS.sqlLength);

/** A number too long for a double is kept as a string, so that no digit is lost. */
export const scalar = z.union([z.string(), z.number(), z.boolean()]);
export type Scalar = z.infer<typeof scalar>;

export const json = z.json();
export type Json = z.infer<typeof json>;

export const jsonObject = z.record(z.string(), json);
export type JsonObject = z.infer<typeof jsonObject>;

export const envReference = z.strictObject({
  env: z
    .string()
    .trim()
    .regex(/^[A-Za-z_][A-Za-z0-9_]*$/, 'Not the name of an environment variable')
    .refine((name) => !isOwnVariable(name), "A reference cannot name one of Indexloom's own variables"),
});

/** `INDEXLOOM_CONN_*` is left open: those variables exist to hold connection settings. */
function isOwnVariable(name: string): boolean {
  return /^(INDEXLOOM_(?!CONN_)|BETTER_AUTH_)/i.test(name);
}

/** A literal, or `{ env: NAME }`. */
export const setting = z.union([z.string(), envReference]);
export type Setting = z.infer<typeof setting>;

/** Stands for each value of that name in the entry's `forEach`. */
export const varReference = z.strictObject({ var: label });

/** A value, or what stands for one until the entry is expanded. */
export const filterValue = z.union([scalar, varReference, envReference]);
export type FilterValue = z.infer<typeof filterValue>;
