import { setImmediate } from 'node:timers/promises';

/** Has the engine fetch some more pages while the reader works on one. The signal fires when the reader leaves. */
export async function* readAhead<Page>(
  pagesAhead: number,
  read: (left: AbortSignal) => AsyncIterable<Page>,
): AsyncGenerator<Page> {
  const left = new AbortController();
  const pages = read(left.signal)[Symbol.asyncIterator]();
  const asked: Promise<IteratorResult<Page>>[] = [];
  try {
    for (;;) {
      // A generator answers in turn, so asking early is all that it takes.
      while (asked.length <= pagesAhead) (asked[asked.length] = pages.next()).catch(() => undefined);
      const { done, value } = await asked.shift()!;
      if (done) return;
      // Lets the next request go out before the reader takes the thread.
      await setImmediate();
      yield value;
    }
  } finally {
    left.abort();
    await pages.return?.().catch(() => undefined);
  }
}
