import type { SignatureV4 } from '@smithy/signature-v4';
import { mapValues } from 'es-toolkit';
import { defined } from '@/lib/model/engines/merge-json';
import { IndexloomError } from '@/lib/model/errors';
import type { Server } from '../wire';

/** Signs each attempt anew, over its exact body. AWS's packages are loaded by the first request that needs them. */
export function awsSigner(region: string): NonNullable<Server['sign']> {
  let signer: Promise<SignatureV4> | undefined;
  return async ({ method, url, path, query, headers, body }) => {
    signer ??= createSigner(region);
    const signed = await (
      await signer
    ).sign({
      method,
      protocol: url.protocol,
      hostname: url.hostname,
      path,
      query: mapValues(defined(query), String),
      headers: { ...headers, host: url.host },
      body,
    });
    return signed.headers;
  };
}

async function createSigner(region: string): Promise<SignatureV4> {
  const [{ SignatureV4 }, { Hash }, { defaultProvider }] = await Promise.all([
    import('@smithy/signature-v4'),
    import('@smithy/hash-node'),
    import('@aws-sdk/credential-provider-node'),
  ]);
  // It keeps the credentials, and renews those that are about to expire.
  const provide = defaultProvider({ clientConfig: { region } });
  const credentials = (): ReturnType<typeof provide> =>
    provide().catch((cause: Error) => {
      throw new IndexloomError('aws_credentials', `There are no AWS credentials to sign with: ${cause.message}`, {
        remedy: 'Give each Indexloom process a role, a profile, or AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY.',
      });
    });
  return new SignatureV4({ service: 'es', region, credentials, sha256: Hash.bind(null, 'sha256') });
}
