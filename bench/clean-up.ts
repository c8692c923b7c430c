export type Defer = (cleanUp: () => unknown) => void;

/** Runs `work`, and then what it deferred, last first, however it ended. */
export async function withCleanUp<Result>(work: (defer: Defer) => Promise<Result>): Promise<Result> {
  const deferred: (() => unknown)[] = [];
  try {
    return await work((cleanUp) => void deferred.push(cleanUp));
  } finally {
    for (const cleanUp of deferred.reverse()) await Promise.resolve().then(cleanUp).catch(console.error);
  }
}
