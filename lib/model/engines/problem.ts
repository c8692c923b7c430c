import type { Path, Problem } from '../errors';

export function planError(code: string, path: Path, message: string, remedy?: string): Problem {
  return { severity: 'error', code, path, message, ...(remedy && { remedy }) };
}

export function planWarning(code: string, path: Path, message: string, remedy?: string): Problem {
  return { ...planError(code, path, message, remedy), severity: 'warning' };
}
