const MAX_STEPS = 200;

export interface History<Step> {
  past: Step[];
  present: Step;
  future: Step[];
  /** What the last edit touched. More edits to the same thing, such as keystrokes, are undone together. */
  subject?: string;
}

export function startHistory<Step>(present: Step): History<Step> {
  return { past: [], present, future: [] };
}

export function record<Step>(history: History<Step>, present: Step, subject?: string): History<Step> {
  const continues = subject !== undefined && subject === history.subject;
  const past = continues ? history.past : [...history.past, history.present].slice(-MAX_STEPS);
  return { past, present, future: [], subject };
}

export function undo<Step>({ past, present, future }: History<Step>): History<Step> {
  const previous = past.at(-1);
  if (previous === undefined) return { past, present, future };
  return { past: past.slice(0, -1), present: previous, future: [present, ...future] };
}

export function redo<Step>({ past, present, future }: History<Step>): History<Step> {
  const [next, ...rest] = future;
  return next === undefined ? { past, present, future } : { past: [...past, present], present: next, future: rest };
}
