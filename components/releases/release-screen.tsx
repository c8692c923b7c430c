'use client';

import { pick, uniq } from 'es-toolkit';
import { PackageCheck } from 'lucide-react';
import { useRouter } from 'next/navigation';
import { useQueryState } from 'nuqs';
import { useState, type ReactNode } from 'react';
import { toast } from 'sonner';
import { useApiMutation, useApiQuery } from '@/components/api/hooks';
import { SearchBox } from '@/components/search/search-box';
import { searchedOf } from '@/components/search/search-state';
import { Button, LinkButton } from '@/components/ui/button';
import { Checkbox } from '@/components/ui/checkbox';
import { ConfirmDialog } from '@/components/ui/confirm-dialog';
import { EmptyState } from '@/components/ui/empty-state';
import { Notice } from '@/components/ui/notice';
import { Page } from '@/components/ui/page-frame';
import { QueryState } from '@/components/ui/query-state';
import { Select } from '@/components/ui/select';
import { Skeleton } from '@/components/ui/skeleton';
import { getPipeline } from '@/lib/model/api/pipelines';
import { discardRelease, promoteRelease } from '@/lib/model/api/releases';
import { countOf } from '@/lib/model/format';
import { ReleaseFindings, type Held } from './findings';
import { useReleases } from './use-releases';

/** Answers one question: is it safe to switch? */
export function ReleaseScreen({ id }: { id: string }): ReactNode {
  const releases = useReleases(id);
  const name = useApiQuery(getPipeline, { params: { id } }).data?.name ?? 'Pipeline';
  const [wanted, setWanted] = useQueryState('index');
  const all = releases.data?.items.filter((one): one is Held => one.held !== null) ?? [];
  const options = all.map(({ index, destination }) => `${index} in ${destination}`);
  const position = Math.max(0, options.indexOf(wanted ?? ''));
  const release = all[position];
  const back = <LinkButton href={`/pipelines/${id}`}>Go to the pipeline</LinkButton>;
  const empty = (
    <EmptyState icon={<PackageCheck />} title="No release is held" action={back}>
      A version that fails a gate, or that needs approval, waits here while the old index serves.
    </EmptyState>
  );

  return (
    <Page
      breadcrumbs={[
        { label: 'Pipelines', href: '/pipelines' },
        { label: name, href: `/pipelines/${id}` },
      ]}
      title={release ? `Release of version ${release.held.version}` : 'Release'}
      meta={
        all.length > 1 ? (
          <Select
            aria-label="Index"
            className="h-7 w-auto"
            value={options[position]}
            options={options}
            onChange={(next) => void setWanted(next)}
          />
        ) : (
          options[0]
        )
      }
      actions={release && <Decision pipelineId={id} release={release} all={all} />}
    >
      <QueryState query={releases} isEmpty={() => !release} empty={empty} loading={<Skeleton rows={8} />}>
        {({ items }) => (
          <>
            <ReleaseFindings key={options[position]} pipelineId={id} release={release!} />
            {release!.version !== null && (
              <section aria-label="Search both" className="space-y-4">
                <h2 className="font-semibold">Search both</h2>
                <SearchBox
                  pipelineId={id}
                  choices={searchedOf(items, release!.entries[0]!, [release!.destination])}
                  comparedWith="candidate"
                />
              </section>
            )}
          </>
        )}
      </QueryState>
    </Page>
  );
}

function Decision({ pipelineId, release, all }: { pipelineId: string; release: Held; all: Held[] }): ReactNode {
  const { version, verdict, requested } = release.held;
  const router = useRouter();
  const alike = all.filter(({ held }) => held.version === version);
  const [together, setTogether] = useState(true);
  const chosen = together ? alike : [release];
  const request = {
    params: { id: pipelineId },
    body: { version, ...(!together && pick(release, ['index', 'destination'])) },
  };
  const leave = (message: string) => (): void => {
    toast.success(message);
    router.push(`/pipelines/${pipelineId}`);
  };
  const promote = useApiMutation(promoteRelease, { onSuccess: leave(`Version ${version} is being promoted`) });
  const discard = useApiMutation(discardRelease, {
    onSuccess: leave(`The release of version ${version} was discarded`),
  });
  const faults = uniq(
    chosen.flatMap(({ held }) =>
      held.verdict.holds.filter(({ gate }) => gate !== 'approval').map(({ message }) => message),
    ),
  );
  const scope = alike.length > 1 && (
    <Checkbox
      checked={together}
      onChange={setTogether}
      label={`All ${alike.length} indexes that hold version ${version}`}
    />
  );
  const names = chosen.map(({ index, destination }) => `${index} in ${destination}`).join(', ');

  return (
    <>
      <ConfirmDialog
        trigger={<Button>Discard</Button>}
        title={`Discard the release of version ${version}?`}
        confirmLabel="Discard it"
        danger
        onConfirm={() => discard.mutateAsync({ ...request, body: { ...request.body, kind: 'held' } })}
      >
        <p className="wrap-anywhere">
          The held copy of {names}, with {countOf(verdict.documents.after, 'document')}, is deleted from the engine.
          Searches are not affected, and version {version} stays in the history.
        </p>
        {scope}
      </ConfirmDialog>
      <ConfirmDialog
        trigger={
          <Button variant="primary" loading={requested}>
            Promote
          </Button>
        }
        title={`Serve version ${version}?`}
        confirmLabel={faults.length > 0 ? 'Promote anyway' : 'Promote'}
        danger={faults.length > 0}
        onConfirm={() => promote.mutateAsync(request)}
      >
        <p className="wrap-anywhere">Searches of {names} reach it at once.</p>
        {faults.map((fault) => (
          <Notice key={fault} tone="warning" title={fault} />
        ))}
        {scope}
      </ConfirmDialog>
    </>
  );
}
