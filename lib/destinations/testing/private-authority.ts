import { execFile } from 'node:child_process';
import { mkdtemp, readFile, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { promisify } from 'node:util';

/** A new certificate authority, and a certificate from it for these names, as PEM text. */
export async function privateAuthority(
  names = 'IP:127.0.0.1,DNS:localhost',
): Promise<{ ca: string; caKey: string; cert: string; key: string }> {
  const cwd = await mkdtemp(join(tmpdir(), 'indexloom-tls-'));
  const issue = (name: string, more = '') => {
    const options = `req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 1 -subj /CN=${name}`;
    return promisify(execFile)('openssl', `${options} -keyout ${name}.key -out ${name}.pem${more}`.split(' '), { cwd });
  };
  const read = (file: string) => readFile(join(cwd, file), 'utf8');
  try {
    await issue('authority');
    await issue('server', ` -CA authority.pem -CAkey authority.key -addext subjectAltName=${names}`);
    return {
      ca: await read('authority.pem'),
      caKey: await read('authority.key'),
      cert: await read('server.pem'),
      key: await read('server.key'),
    };
  } finally {
    await rm(cwd, { recursive: true });
  }
}
