import { throwawayMeilisearch, throwawayOpenSearch, throwawayPostgres } from '../throwaway';

/** The servers that this test run shares. Use unique names on them, and clean up. */
export function testServers() {
  return {
    get postgres() {
      return { url: variable('TEST_POSTGRES_URL') };
    },
    get meilisearch() {
      return { url: variable('TEST_MEILISEARCH_URL'), apiKey: variable('TEST_MEILISEARCH_KEY') };
    },
    get opensearch() {
      return { url: variable('TEST_OPENSEARCH_URL') };
    },
  };
}

function variable(name: string): string {
  const value = process.env[name];
  if (!value)
    throw new Error(
      `${name} is not set. Name the file *.pg.test.ts for Postgres, or *.engines.test.ts for all servers.`,
    );
  return value;
}

type Server = { url: string; stop(): Promise<void> };

const STARTERS: Record<string, () => Promise<Server>> = {
  TEST_POSTGRES_URL: () => throwawayPostgres({ full_page_writes: 'off', shared_buffers: '256MB' }),
  async TEST_MEILISEARCH_URL() {
    const server = await throwawayMeilisearch();
    process.env.TEST_MEILISEARCH_KEY = server.apiKey;
    return server;
  },
  // Tests are too short for the optimising compiler to earn back the time it takes.
  TEST_OPENSEARCH_URL: () => throwawayOpenSearch('-XX:TieredStopAtLevel=1'),
};

/** Starts each server whose variable is unset, and sets it. Resolves to the function that stops them. */
export async function startTestServers(variables = Object.keys(STARTERS)): Promise<() => Promise<void>> {
  const servers: Server[] = [];
  const stop = async () => void (await Promise.all(servers.map((server) => server.stop())));
  const outcomes = await Promise.allSettled(
    variables.map(async (name) => {
      if (process.env[name]) return;
      const server = await STARTERS[name]!();
      servers.push(server);
      process.env[name] = server.url;
    }),
  );
  const failure = outcomes.find((outcome) => outcome.status === 'rejected');
  if (!failure) return stop;
  await stop();
  throw failure.reason;
}
