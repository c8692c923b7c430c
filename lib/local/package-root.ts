import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path';

function findRoot(folder: string): string {
  return existsSync(join(folder, 'package.json')) ? folder : findRoot(dirname(folder));
}

/** The checkout or the installed package, whether this file runs from source or from the bundle. */
export const PACKAGE_ROOT = findRoot(import.meta.dirname);

/** The package holds the built web app, and not its source. */
export const IS_CHECKOUT = existsSync(join(PACKAGE_ROOT, 'app'));
