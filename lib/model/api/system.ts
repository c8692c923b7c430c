import { z } from 'zod';
import { endpoint } from './endpoint';

const healthy = z.object({ status: z.literal('ok') });

export const getLiveness = endpoint({
  method: 'GET',
  path: '/health',
  summary: 'Answer while the web process is up',
  role: 'public',
  response: healthy,
});

export const getReadiness = endpoint({
  method: 'GET',
  path: '/health/ready',
  summary: "Answer 200 when the app's database can be reached, and 503 when it cannot",
  role: 'public',
  response: healthy.extend({ workers: z.int().describe('How many workers on the queue are alive.') }),
});

export const getOpenApi = endpoint({
  method: 'GET',
  path: '/openapi.json',
  summary: 'Get this document',
  role: 'public',
  response: z.looseObject({ openapi: z.string() }),
});
