import Link from 'next/link';
import type { ReactNode } from 'react';
import { AddButton } from '@/components/ui/button';
import { Menu, MenuItem } from '@/components/ui/menu';
import { DEFAULT_MAX_RETAINED_WAL_MB } from '@/lib/model/definition/pipeline';
import { RELEASE_DEFAULTS } from '@/lib/model/definition/search';
import { DEFAULT_PATROL_SECONDS } from '@/lib/model/runs/patrol';
import { Grid, Section, SettingsForm } from '../form/section';
import { ChoiceSetting, NumberSetting, TextSetting } from '../form/settings';
import { useActions, useEditor } from '../state/editor-context';
import { ERROR_POLICIES, ROW_SECURITY } from '../wording';
import { DestinationCard } from './destination-card';

const APPROVALS = [
  { value: 'auto', label: 'When the gates pass' },
  { value: 'manual', label: 'Always by a person' },
];

export function SettingsView(): ReactNode {
  const { pipeline, connections, problems } = useEditor();
  const { set } = useActions();
  const { destinations } = pipeline;
  const sources = connections.filter(({ type }) => type !== 'stdout').map(({ name }) => name);
  const unused = connections.filter(
    ({ name, type }) => type !== 'postgres' && !destinations.some(({ connection }) => connection === name),
  );
  const add = (
    <Menu trigger={<AddButton>Add destination</AddButton>}>
      {unused.map(({ name, type }) => (
        <MenuItem
          key={name}
          hint={type}
          onSelect={() => set(['destinations', destinations.length], { connection: name })}
        >
          {name}
        </MenuItem>
      ))}
      <MenuItem asChild>
        <Link href="/connections" className="text-muted">
          Manage connections
        </Link>
      </MenuItem>
    </Menu>
  );
  return (
    <SettingsForm problems={problems.filter(({ path }) => typeof path[1] !== 'number')}>
      <Section title="Pipeline">
        <Grid>
          <TextSetting label="Name" path={['name']} />
          <ChoiceSetting label="Source" path={['source']} options={sources} />
          <ChoiceSetting label="On a rejected document" path={['onError']} options={ERROR_POLICIES} fallback="stop" />
          <NumberSetting label="Documents per second" path={['maxDocumentsPerSecond']} placeholder="no limit" />
          <NumberSetting label="Source connections" path={['maxSourceConnections']} placeholder="automatic" />
          <ChoiceSetting label="Row-level security" path={['rowSecurity']} options={ROW_SECURITY} fallback="refuse" />
          <NumberSetting
            label="Most WAL to retain, in MB"
            path={['maxRetainedWalMb']}
            placeholder={String(DEFAULT_MAX_RETAINED_WAL_MB)}
          />
          <NumberSetting
            label="Seconds between patrols"
            hint="Each compares every document. 0 turns the patrol off."
            path={['patrolSeconds']}
            placeholder={DEFAULT_PATROL_SECONDS}
          />
        </Grid>
      </Section>
      <Section title="Releases" hint="A version that changes an index is tested before it serves.">
        <Grid>
          <ChoiceSetting label="Approval" path={['release', 'approval']} options={APPROVALS} fallback="auto" />
          <NumberSetting
            label="Hours to keep the previous index"
            hint="For a rollback. 0 drops it at once."
            path={['release', 'keepPreviousHours']}
            placeholder={RELEASE_DEFAULTS.keepPreviousHours}
          />
        </Grid>
      </Section>
      <Section title="Destinations" hint="Every index goes to every destination." actions={add} />
      {destinations.map((destination, position) => (
        <DestinationCard key={position} destination={destination} path={['destinations', position]} />
      ))}
    </SettingsForm>
  );
}
