import type { Path, Problem } from './errors';

export function errorAt(path: Path, code: string, message: string, remedy?: string): Problem {
  return { severity: 'error', code, message, path, remedy };
}

export function warningAt(path: Path, code: string, message: string, remedy?: string): Problem {
  return { severity: 'warning', code, message, path, remedy };
}

export function hasErrors(problems: Problem[]): boolean {
  return problems.some((problem) => problem.severity === 'error');
}

/** The same problems, seen from further out. */
export function under(prefix: Path, problems: Problem[]): Problem[] {
  return problems.map((problem) => ({ ...problem, path: [...prefix, ...problem.path] }));
}

/** As people read it: `indexes[0].fields[2].column`. */
export function formatPath(path: Path): string {
  const steps = path.map((step) => {
    if (typeof step === 'number') return `[${step}]`;
    return /^[\w$-]+$/.test(step) ? `.${step}` : `[${JSON.stringify(step)}]`;
  });
  return steps.join('').replace(/^\./, '');
}
