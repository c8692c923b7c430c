import { randomUUID } from 'node:crypto';
import { readdirSync } from 'node:fs';
import { mapValues } from 'es-toolkit';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { hasRole, ROLES, type Role } from '@/lib/model/access';
import { API_ROOT } from '@/lib/model/api/endpoint';
import { operations, type Operation } from '@/lib/model/api/openapi';
import { getOpenApi } from '@/lib/model/api/system';
import { errorReportSchema } from '@/lib/model/errors';
import { startTestApi, type TestApi } from './testing/test-api';

interface Documented {
  operationId: string;
  'x-role': Role | 'public';
  parameters: { name: string; in: string }[];
}

let api: TestApi;
let document: { paths: Record<string, Record<string, Documented>>; components: { schemas: object } };
let documented: (Documented & { route: string })[];

beforeAll(async () => {
  api = await startTestApi();
  document = (await api.nobody.call(getOpenApi)) as never;
  documented = Object.entries(document.paths).flatMap(([path, methods]) =>
    Object.entries(methods).map(([method, operation]) => ({ ...operation, route: `${method.toUpperCase()} ${path}` })),
  );
});
afterAll(() => api.close());

const routesFor = (role: Documented['x-role']) =>
  documented.filter((operation) => operation['x-role'] === role).map(({ route }) => route);

/** Ids that are well formed and name nothing, so that the walk changes nothing. */
function absentIds({ params }: Operation) {
  return mapValues(params?.shape ?? {}, (schema) => (schema.safeParse('987654').success ? 987654 : randomUUID()));
}

test('the document lists exactly the handlers that the route files export', async () => {
  const files = readdirSync('app', { recursive: true, encoding: 'utf8' }).filter((file) =>
    /(^|\/)route\.\w+$/.test(file),
  );
  const exported = [];
  for (const file of files.filter((name) => name !== 'api/[...unknown]/route.ts')) {
    const path = `/${file}`.replace(/\/route\.\w+$/, '').replace(/\[(\w+)\]/g, '{$1}');
    const methods = Object.keys(await import(`${process.cwd()}/app/${file}`)).filter((name) => /^[A-Z]+$/.test(name));
    exported.push(...methods.map((method) => `${method} ${path}`));
  }
  expect(exported.sort()).toEqual(documented.map(({ route }) => route).sort());
});

test('operation ids are unique, path parameters are described, and every reference resolves', () => {
  const ids = documented.map(({ operationId }) => operationId);
  expect(ids.filter((id, position) => ids.indexOf(id) !== position)).toEqual([]);
  for (const { route, parameters } of documented) {
    const described = parameters.filter((parameter) => parameter.in === 'path').map(({ name }) => `{${name}}`);
    expect(described, route).toEqual(route.match(/\{\w+\}/g) ?? []);
  }
  const references = [...JSON.stringify(document).matchAll(/"\$ref":"(.*?)"/g)].map((match) => match[1]);
  const targets = Object.keys(document.components.schemas).map((name) => `#/components/schemas/${name}`);
  expect([...new Set(references)].sort()).toEqual(targets.sort());
});

test('only these routes are public', () => {
  expect(routesFor('public').sort()).toEqual([
    'GET /api/v1/health',
    'GET /api/v1/health/ready',
    'GET /api/v1/openapi.json',
    'GET /api/v1/pipeline.schema.json',
    'GET /api/v1/session/oidc',
    'GET /api/v1/session/oidc/callback',
    'POST /api/v1/links/inspect',
    'POST /api/v1/links/redeem',
    'POST /api/v1/session',
  ]);
});

test('a viewer changes nothing but their own session, and only an admin manages access', () => {
  expect(routesFor('viewer').filter((route) => !route.startsWith('GET'))).toEqual([
    'DELETE /api/v1/session',
    'PUT /api/v1/session/password',
  ]);
  const guarded =
    /\/(users|invitations|keys|audit-events|webhooks)\b|^(POST|PUT|DELETE) \S+\/connections(\/\{id\}|\/test)?$/;
  expect([...routesFor('viewer'), ...routesFor('editor')].filter((route) => guarded.test(route))).toEqual([]);
});

test.each(['nobody', ...ROLES] as const)('every route admits or refuses %s as the document says', async (caller) => {
  const outcomes: Record<string, string> = {};
  const expected: Record<string, string> = {};
  for (const { route, 'x-role': role } of documented) {
    const operation = operations().find(({ method, path }) => route === `${method} ${API_ROOT}${path}`)!;
    const response = await api[caller].send(operation, { params: absentIds(operation) });
    const text = await response.text();
    if (!response.ok) errorReportSchema.strict().parse(JSON.parse(text));
    outcomes[route] = response.ok || [400, 404, 422].includes(response.status) ? 'admitted' : String(response.status);
    if (caller === 'nobody') expected[route] = role === 'public' ? 'admitted' : '401';
    else expected[route] = role === 'public' || hasRole({ role: caller }, role) ? 'admitted' : '403';
  }
  expect(outcomes).toEqual(expected);
});
