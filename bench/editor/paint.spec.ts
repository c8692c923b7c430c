/** Times the editor from an input to the next paint, with 20 fields and with 2,000. See docs/editor.md. */
import type { Page } from '@playwright/test';
import { median, range } from 'es-toolkit';
import { editorOn } from '@/e2e/support/editor';
import { test } from '@/e2e/support/operating';
import { expect } from '@/e2e/support/test';
import type { Field } from '@/lib/model/definition/field';

const ROUNDS = 4;
const KEYSTROKE_GAP_MS = 120;
const CLICK_GAP_MS = 500;

declare const paints: number[];

/** A root table and a related one, with a field for each column. A table holds at most 1,600. */
function wideMapping(size: number): { sql: string; fields: Field[] } {
  const [near, far] = [size * 0.75 - 1, size * 0.25 - 1];
  const columns = (count: number): string =>
    range(count)
      .map((at) => `, c${at} int default ${at}`)
      .join('');
  const fields = (count: number): Field[] =>
    ['id', ...range(count).map((at) => `c${at}`)].map((name) => ({ name, type: 'integer' }));
  return {
    sql: `create table wide (id int primary key${columns(near)}); insert into wide (id) values (1);
      create table more (id int primary key references wide${columns(far)}); insert into more (id) values (1)`,
    fields: [
      ...fields(near),
      { name: 'more', kind: 'has_one', table: 'more', match: { id: 'id' }, fields: fields(far - 1) },
    ],
  };
}

/** A message posted from an animation frame is handled once that frame has been painted. */
function recordPaints(): void {
  Object.assign(window, { paints: [] });
  for (const type of ['click', 'keydown']) {
    const record = ({ timeStamp }: Event): void => {
      const { port1, port2 } = new MessageChannel();
      port1.onmessage = () => paints.push(performance.now() - timeStamp);
      // A key's text arrives in an input event of its own, which may come after the next frame.
      const whenPainted = (): void => void requestAnimationFrame(() => port2.postMessage(null));
      if (type === 'click') whenPainted();
      else addEventListener('input', whenPainted, { once: true, capture: true });
    };
    addEventListener(type, record, true);
  }
}

async function timed(page: Page, act: () => Promise<void>): Promise<number[]> {
  await page.evaluate(() => paints.splice(0));
  await act();
  await page.waitForTimeout(CLICK_GAP_MS);
  return page.evaluate(() => paints.splice(0));
}

test('input to paint', async ({ page, addPipeline }) => {
  await page.addInitScript(recordPaints);
  const results: { size: number; id: string; selecting: number[]; typing: number[] }[] = [];
  for (const size of [20, 2000]) {
    const { sql, fields } = wideMapping(size);
    const { id } = await addPipeline({
      sql,
      engine: 'meilisearch',
      indexes: [{ name: 'wide', table: 'wide', fields }],
    });
    results.push({ size, id, selecting: [], typing: [] });
  }
  const { button, field, group, textbox } = editorOn(page);
  // The sizes take turns, so that other work on the machine weighs on both alike.
  for (const { id, selecting, typing } of range(ROUNDS).flatMap(() => results)) {
    await page.goto(`/pipelines/${id}/edit?field=id`);
    await expect(group('Document')).toContainText('c3');
    await expect(page.getByText('Checking…')).toBeHidden();
    // Finding an element by its role takes the page's own time, so that is done before the clock runs.
    const rows = await Promise.all(range(8).map((at) => field(`c${at}`).boundingBox()));
    selecting.push(
      ...(await timed(page, async () => {
        for (const row of rows) {
          await page.mouse.click((row?.x ?? 0) + 120, (row?.y ?? 0) + 10);
          await page.waitForTimeout(CLICK_GAP_MS);
        }
      })),
    );
    await textbox('Name').click();
    await page.waitForTimeout(CLICK_GAP_MS);
    typing.push(...(await timed(page, () => page.keyboard.type('_longer_name', { delay: KEYSTROKE_GAP_MS }))));
    await expect(field('c7_longer_name')).toBeVisible();
    await button('Discard').click();
  }
  console.table(
    results.flatMap((result) =>
      (['selecting', 'typing'] as const).map((input) => {
        const times = result[input].toSorted((one, other) => one - other).map(Math.round);
        const ninetieth = times[Math.floor(times.length * 0.9)];
        return {
          fields: result.size,
          input,
          tries: times.length,
          median: median(times),
          ninetieth,
          worst: times.at(-1),
        };
      }),
    ),
  );
});
