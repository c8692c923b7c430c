/** Each name that an earlier one already took, with its position. */
export function repeats(names: readonly string[]): [name: string, position: number][] {
  const seen = new Set<string>();
  return names.flatMap((name, position): [string, number][] => {
    if (seen.has(name)) return [[name, position]];
    seen.add(name);
    return [];
  });
}
