import { setTimeout as sleep } from 'node:timers/promises';
import { chunk } from 'es-toolkit';
import type { Fault } from './fault-proxy';

/** Answers as a gateway would, and sends nothing on. */
export function refuse(status: number, headers: Record<string, string> = {}): Fault {
  return () => ({ status, headers: { 'content-type': 'text/html', ...headers }, body: `<html>${status}</html>` });
}

export function limitSize(maxBytes: number): Fault {
  return (request, forward) => (request.body.length > maxBytes ? refuse(413)(request, forward) : forward());
}

/** The engine never sees the request. On every request, this cuts the engine off. */
export const dropRequest: Fault = () => 'drop';

/** The engine does the work, and the caller never hears of it. */
export const dropReply: Fault = async (_, forward) => {
  await forward();
  return 'drop' as const;
};

/** The request reaches the engine late, even when its caller has given up by then. */
export function holdRequest(until: Promise<unknown> | number): Fault {
  return async (_, forward) => {
    await (typeof until === 'number' ? sleep(until) : until);
    return forward();
  };
}

export function holdReply(until: Promise<unknown> | number): Fault {
  return async (_, forward) => {
    const reply = await forward();
    await (typeof until === 'number' ? sleep(until) : until);
    return reply;
  };
}

/** For an OpenSearch bulk request of upserts: the first half is written, and the rest get a 429 inside the 200. */
export const refuseHalfTheItems: Fault = async (request, forward) => {
  const pairs = chunk(request.body.toString().trimEnd().split('\n'), 2);
  const taken = pairs.slice(0, Math.ceil(pairs.length / 2));
  const reply = await forward({ ...request, body: Buffer.from(`${taken.flat().join('\n')}\n`) });
  const busy = { index: { status: 429, error: { type: 'rejected_execution_exception', reason: 'the queue is full' } } };
  const items = [...JSON.parse(reply.body.toString()).items, ...pairs.slice(taken.length).map(() => busy)];
  return { ...reply, body: JSON.stringify({ errors: true, items }) };
};

/** For Meilisearch's task list: each document task is shown with these keys changed. */
export function changeTasks(change: () => object): Fault {
  return async (_, forward) => {
    const reply = await forward();
    const list = JSON.parse(reply.body.toString());
    for (const task of list.results) if (task.type === 'documentAdditionOrUpdate') Object.assign(task, change());
    return { ...reply, body: JSON.stringify(list) };
  };
}

export function slowTasks(isSlow: () => boolean): Fault {
  return changeTasks(() => (isSlow() ? { status: 'processing' } : {}));
}
