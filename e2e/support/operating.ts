import type { Locator, Page } from '@playwright/test';
import { testEngine, type StoringEngine, type TestEngine } from '@/lib/destinations/testing/engines';
import { uniqueName, type TestDatabase } from '@/lib/local/testing';
import { createConnection, deleteConnection } from '@/lib/model/api/connections';
import { createPipeline, deletePipeline } from '@/lib/model/api/pipelines';
import type { Pipeline } from '@/lib/model/definition/pipeline';
import { test as base } from './test';

interface Wanted extends Pick<Pipeline, 'indexes' | 'onError'> {
  /** Without it, the sample shop. */
  sql?: string;
  engine: StoringEngine;
  /** The address by which the pipeline reaches the engine, such as a proxy's. */
  engineUrl?: string;
}

interface Added {
  id: string;
  /** Also the prefix of its indexes. */
  name: string;
  definition: Pipeline;
  source: TestDatabase;
  engine: TestEngine;
}

/** `addPipeline` saves one with a source and connections of its own, which go when the test ends. */
export const test = base.extend<{ addPipeline(wanted: Wanted): Promise<Added> }>({
  async addPipeline({ api, createSource }, provide) {
    const cleanUps: (() => Promise<unknown>)[] = [];
    await provide(async ({ sql, engine: type, engineUrl, ...rest }) => {
      const [name, source, engine] = [uniqueName('shop'), await createSource(sql), await testEngine(type)];
      const { name: unused, ...settings } = engine.connection(engineUrl);
      const connections = [
        await api(createConnection, { body: { name, settings: { type: 'postgres', url: source.url } } }),
        await api(createConnection, { body: { name: `${name}_search`, settings } }),
      ];
      const definition = { name, source: name, destinations: [{ connection: `${name}_search` }], ...rest };
      const { id } = await api(createPipeline, { body: { definition } });
      cleanUps.push(async () => {
        await api(deletePipeline, { params: { id } });
        for (const connection of connections) await api(deleteConnection, { params: { id: connection.id } });
        await engine.dropAll(name);
      });
      return { id, name, definition, source, engine };
    });
    for (const cleanUp of cleanUps) await cleanUp();
  },
});

export const button = (within: Page | Locator, name: string) => within.getByRole('button', { name, exact: true });
export const card = (page: Page, name: string) => page.getByRole('region', { name, exact: true });
export const runStatus = (page: Page) => page.getByRole('status', { name: 'Status' });
export const health = (page: Page) => page.getByRole('status', { name: 'Health' });

/** The value of a headline figure. */
export const figure = (page: Page, label: string) => page.locator(`[data-stat="${label}"] dd`).first();

export async function goTo(page: Page, section: string): Promise<void> {
  await page.getByRole('navigation', { name: 'Main' }).getByRole('link', { name: section }).click();
}

export async function choose(page: Page, select: string, option: string): Promise<void> {
  await page.getByRole('combobox', { name: select }).click();
  await page.getByRole('option', { name: option }).click();
}
