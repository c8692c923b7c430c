import { freePort, uniqueName } from '@/lib/local/testing';
import { listConnections } from '@/lib/model/api/connections';
import { expectAccessible } from './support/axe';
import { expect, test } from './support/test';

test('a source is tested, saved without showing its password, moved and deleted', async ({ page, createSource }) => {
  const name = uniqueName('source');
  const { url } = await createSource('create table books (id int primary key)');
  const dialog = page.getByRole('dialog');
  const field = (label: string) => dialog.getByLabel(label, { exact: true });
  const runTest = () => dialog.getByRole('button', { name: 'Test connection' }).click();

  await page.goto('/connections');
  await page.getByRole('button', { name: 'Add source' }).click();
  await field('Name').fill(name);
  await field('URL').fill(Object.assign(new URL(url), { password: 'wrong' }).href);
  await runTest();
  await expect(dialog.getByRole('listitem')).toHaveText([
    /Reachable: passed/,
    /Authenticated: failed.*password/,
    /not tried/,
  ]);
  await expectAccessible(page);

  await field('URL').fill('postgres://u:2024?Go=Far!@127.0.0.1/db');
  await dialog.getByRole('button', { name: 'Save' }).click();
  await expect(dialog.getByRole('alert')).toContainText('The URL cannot be read');

  await dialog.getByText('Host, user and password as separate fields').click();
  await field('Password').fill('entered first');
  await field('URL').fill(url);
  await expect(field('Password')).toHaveValue('');
  await expect(dialog.getByRole('listitem')).toHaveCount(0);
  await dialog.getByRole('button', { name: 'Save' }).click();
  await page.getByRole('button', { name: `Edit ${name}` }).click();
  const shown = Object.assign(new URL(url), { password: '' });
  await expect(field('URL')).toHaveValue(shown.href);
  await runTest();
  await expect(dialog).toContainText('The connection works');

  await field('URL').fill(Object.assign(shown, { port: await freePort() }).href);
  await expect(dialog).toContainText('The stored secrets will be discarded');
  await runTest();
  await expect(dialog).toContainText('Reachable: failed');
  await dialog.getByRole('button', { name: 'Cancel' }).click();

  await page.getByRole('button', { name: `Test ${name}` }).click();
  await expect(dialog).toContainText('1 of 1 tables');
  await dialog.getByRole('button', { name: 'Close' }).click();
  await expectAccessible(page);

  await page.getByRole('button', { name: `Delete ${name}` }).click();
  await dialog.getByRole('button', { name: 'Delete connection' }).click();
  await expect(page.getByRole('dialog')).toBeHidden();
  await expect(page.getByRole('row', { name })).toHaveCount(0);
});

test('a destination takes several hosts, and its key from a variable', async ({ page, api }) => {
  const name = uniqueName('destination');
  const hosts = [`127.0.0.1:${await freePort()}`, `127.0.0.1:${await freePort()}`];
  await page.goto('/connections');
  await page.getByRole('button', { name: 'Add destination' }).click();
  await page.getByLabel('Type').click();
  await page.getByRole('option', { name: 'Typesense' }).click();
  await page.getByRole('textbox', { name: 'Name' }).fill(name);
  await page.getByRole('textbox', { name: 'Host' }).fill(hosts[0]!);
  await page.getByRole('button', { name: 'Add a host' }).click();
  await page.getByRole('textbox', { name: 'Host 2' }).fill(hosts[1]!);
  await page.getByRole('button', { name: 'Read API key from an environment variable' }).click();
  await page.getByRole('textbox', { name: 'API key' }).fill('UNSET_SEARCH_KEY');

  await page.getByRole('button', { name: 'Test connection' }).click();
  await expect(page.getByRole('dialog')).toContainText('UNSET_SEARCH_KEY is not set');
  await page.getByRole('button', { name: 'Save' }).click();
  await expect(page.getByRole('row', { name })).toContainText(hosts.join(', '));
  const saved = (await api(listConnections)).items.find((connection) => connection.name === name);
  expect(saved?.settings).toEqual({ type: 'typesense', hosts, apiKey: { env: 'UNSET_SEARCH_KEY' } });

  await page.getByRole('button', { name: `Delete ${name}` }).click();
  await page.getByRole('button', { name: 'Delete connection' }).click();
  await expect(page.getByRole('dialog')).toBeHidden();
  await expect(page.getByRole('row', { name })).toHaveCount(0);
});

test('Elasticsearch takes a cloud id, and OpenSearch a region to sign for', async ({ page, api }) => {
  const cloudId = `prod:${btoa('eu.example.invalid$abc$kibana')}`;
  const url = 'https://search.example.invalid';
  const dialog = page.getByRole('dialog');
  const field = (name: string) => dialog.getByRole('textbox', { name, exact: true });

  async function save(address: string, settings: object) {
    const name = uniqueName('destination');
    await field('Name').fill(name);
    await expectAccessible(page);
    await dialog.getByRole('button', { name: 'Save' }).click();
    await expect(page.getByRole('row', { name })).toContainText(address);
    const saved = (await api(listConnections)).items.find((connection) => connection.name === name);
    expect(saved?.settings).toEqual(settings);
    await page.getByRole('button', { name: `Delete ${name}` }).click();
    await page.getByRole('button', { name: 'Delete connection' }).click();
    await expect(dialog).toBeHidden();
  }

  await page.goto('/connections?add=elasticsearch');
  await field('Cloud ID').fill(cloudId);
  await dialog.getByLabel('API key', { exact: true }).fill('never shown');
  await save('https://abc.eu.example.invalid', { type: 'elasticsearch', cloudId });

  await page.goto('/connections?add=opensearch');
  await field('URL').fill(url);
  await dialog.getByText('Amazon OpenSearch Service').click();
  await field('AWS region').fill('eu-west-1');
  await save(url, { type: 'opensearch', url, aws: { region: 'eu-west-1' } });
});
