import { afterAll, afterEach, beforeAll } from 'vitest';
import { uniqueName } from '@/lib/local/testing';
import type { Destination } from '@/lib/model/definition/destination';
import type { Field } from '@/lib/model/definition/field';
import type { IndexEntry } from '@/lib/model/definition/pipeline';
import { toKey } from '@/lib/model/documents/document';
import type { ExistingIndex, IndexPlan } from '@/lib/model/engines/definition';
import { engineOf } from '@/lib/model/engines/engine-of';
import { openWriter } from '../open-writer';
import { createSender } from '../sender';
import type { Operation, Retry, Writer, WriteTarget } from '../writer';
import { testEngine, type StoringEngine, type TestEngine } from './engines';
import { startFaultProxy, type FaultProxy } from './fault-proxy';
import type { TypesenseVersion } from './typesense/stand-in';

export const NEVER = new AbortController().signal;

const TITLE: Field[] = [{ name: 'title', type: 'text' }];

/** Writers of one engine for a test file. Each goes through a proxy, and whatever they made is dropped at the end. */
export function useWriters(type: StoringEngine, standIn?: TypesenseVersion) {
  const prefix = uniqueName();
  const writers: Writer[] = [];
  const servers = {} as { engine: TestEngine; proxy: FaultProxy };
  beforeAll(async () => {
    servers.engine = await testEngine(type, standIn);
    servers.proxy = await startFaultProxy(servers.engine.url);
  });
  afterEach(async () => {
    await Promise.all(writers.splice(0).map((writer) => writer.close()));
    servers.proxy.reset();
  });
  afterAll(async () => {
    await servers.engine.dropAll(prefix);
    await Promise.all([servers.proxy.stop(), servers.engine.stop()]);
  });

  function open(
    destination: Partial<Destination> = {},
    connection = servers.engine.connection(servers.proxy.url),
  ): Writer {
    writers.push(openWriter(connection, destination));
    return writers.at(-1) as Writer;
  }

  /** An index that does not exist yet, with a text key unless the entry says otherwise. */
  function index(entry: Partial<IndexEntry> = {}, options: Partial<Destination> = {}) {
    const name = uniqueName(prefix);
    const destination = { connection: 'search', ...options };
    const writer = open(destination);
    const planWith = (changes: Partial<IndexEntry> = {}, existing?: ExistingIndex): IndexPlan => {
      const entries = [{ table: 'things', key: ['code'], fields: TITLE, ...entry, ...changes }];
      return engineOf(type).plan({ name, destination, entries }, existing);
    };
    const plan = planWith();
    const target: WriteTarget = { plan, name, staging: false };
    const retries: Retry[] = [];
    const onRetry = (retry: Retry) => retries.push(retry);
    const send = (operations: Operation[], to = target, signal = NEVER) =>
      createSender({ writer, target: to, signal, onRetry }).send(operations);

    /** `values` may be JSON text. The id goes into the document where the engine keeps it there. */
    function upsert(id: string | number, values: object | string = { title: `thing ${id}` }): Operation {
      const rule = plan.encodings[0]?.id;
      const text = typeof values === 'string' ? values : JSON.stringify(values);
      const body =
        rule?.from === 'key' && rule.attribute
          ? `{"${rule.attribute}":${JSON.stringify(String(id))},${text.slice(1)}`
          : text;
      return { key: toKey([String(id)]), id: String(id), body: Buffer.from(body) };
    }

    /** Makes the index with these documents in it. */
    async function create(operations: Operation[] = []): Promise<void> {
      await writer.create(plan, uniqueName());
      await send(operations);
      await writer.refresh(target, NEVER);
    }

    /** Fills a staging index, ready to swap. */
    async function stage(
      operations: Operation[],
      staged = plan,
      carryOver?: Parameters<Writer['createStaging']>[2],
    ): Promise<WriteTarget> {
      const staging = { plan: staged, name: writer.stagingName(name, uniqueName()), staging: true };
      await writer.createStaging(staged, staging.name, carryOver);
      await send(operations, staging);
      await writer.refresh(staging, NEVER);
      return staging;
    }

    /** Puts a staging index in the place of the one that serves, and drops that. */
    async function swap(staging: WriteTarget) {
      const planned = await writer.planSwap(name, staging.name);
      await writer.activate(planned);
      if (planned.outgoing) await writer.discard(name, planned.outgoing);
    }

    async function scan(of = target) {
      const documents = [];
      for await (const page of writer.scan(of, NEVER)) documents.push(...page);
      return documents;
    }

    const ids = async () => (await scan()).map(({ id }) => id).sort();
    const titles = async () => (await servers.engine.documents(name)).map(({ title }) => title).sort();
    return { name, writer, plan, planWith, target, retries, send, upsert, create, stage, swap, scan, ids, titles };
  }

  return { servers, prefix, open, index };
}

export function remove(id: string | number): Operation {
  return { key: toKey([String(id)]), id: String(id) };
}
