import { apiKeyOf, regionOf, type ClusterConnection } from './api';

/** How a user's own code reaches the cluster, with variables in place of the credentials. */
export interface Client {
  /** Options for curl. */
  curl?: string;
  /** JavaScript that defines `client`. */
  setup: string;
  /** An expression for the hits of the search in `body`. */
  hits(index: string): string;
}

export function clientOf(connection: ClusterConnection, address: string): Client {
  const { type, username } = connection;
  const [region, variable] = [regionOf(connection), type.toUpperCase()];
  const imports = [
    `import { Client } from '${type === 'opensearch' ? '@opensearch-project/opensearch' : '@elastic/elasticsearch'}';`,
  ];
  const options = [`node: ${JSON.stringify(address)}`];
  let curl: string | undefined;
  if (region) {
    imports.push(
      "import { AwsSigv4Signer } from '@opensearch-project/opensearch/aws';",
      "import { defaultProvider } from '@aws-sdk/credential-provider-node';",
    );
    options.push(`...AwsSigv4Signer({ region: '${region}', service: 'es', getCredentials: defaultProvider() })`);
    curl = `--aws-sigv4 aws:amz:${region}:es -u "$AWS_ACCESS_KEY_ID:$AWS_SECRET_ACCESS_KEY" -H "X-Amz-Security-Token: $AWS_SESSION_TOKEN"`;
  } else if (apiKeyOf(connection)) {
    options.push(`auth: { apiKey: process.env.${variable}_API_KEY }`);
    curl = `-H "Authorization: ApiKey $${variable}_API_KEY"`;
  } else if (username) {
    options.push(`auth: { username: process.env.${variable}_USERNAME, password: process.env.${variable}_PASSWORD }`);
    curl = `-u "$${variable}_USERNAME:$${variable}_PASSWORD"`;
  }
  return {
    curl,
    setup: `${imports.join('\n')}\n\nconst client = new Client({ ${options.join(', ')} });`,
    hits: (index) =>
      type === 'opensearch'
        ? `(await client.search({ index: ${JSON.stringify(index)}, body })).body.hits.hits`
        : `(await client.search({ index: ${JSON.stringify(index)}, ...body })).hits.hits`,
  };
}
