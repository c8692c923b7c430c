'use client';
import { keepPreviousData } from '@tanstack/react-query';
import { isEqual, omit } from 'es-toolkit';
import { FileText } from 'lucide-react';
import { useRouter } from 'next/navigation';
import { useMemo, useState, type ReactNode } from 'react';
import { toast } from 'sonner';
import { useApiMutation, useApiQuery } from '@/components/api/hooks';
import { YamlBox } from '@/components/editor/yaml/yaml-box';
import { Button } from '@/components/ui/button';
import { Card } from '@/components/ui/card';
import { EmptyState } from '@/components/ui/empty-state';
import { ErrorNotice } from '@/components/ui/error-notice';
import { Notice } from '@/components/ui/notice';
import { Skeleton } from '@/components/ui/skeleton';
import { useDebounced } from '@/components/ui/use-debounced';
import { applyFile } from '@/lib/model/api/files';
import { toReport } from '@/lib/model/errors';
import { changesNothing, listConsequences } from '@/lib/model/file/describe-applied';
import { countOf } from '@/lib/model/format';
import type { ImportNote } from '@/lib/model/import/conversion';
import { ApplyPlan } from './apply-plan';
import { FilePicker } from './file-picker';
import { ImportNotes } from './import-notes';

const PAUSE_MS = 400;

interface ApplyPanelProps {
  text: string;
  notes: ImportNote[];
  /** `notes` is given when they no longer belong to the text. */
  onChange(text: string, notes?: ImportNote[]): void;
}

/** A dry run follows each edit, and only a text whose dry run is on show can be applied. */
export function ApplyPanel({ text, notes, onChange }: ApplyPanelProps): ReactNode {
  const router = useRouter();
  const settled = useDebounced(text, PAUSE_MS);
  const isEmpty = settled.trim() === '';
  const plan = useApiQuery(
    applyFile,
    { body: { text: settled, dryRun: true } },
    { enabled: !isEmpty, gcTime: 0, placeholderData: keepPreviousData },
  );
  const apply = useApiMutation(applyFile, {
    onError: () => void plan.refetch(),
    onSuccess({ pipeline }) {
      toast.success(`Applied: ${pipeline.name} is at version ${pipeline.version}`);
      router.push(`/pipelines/${pipeline.id}`);
    },
  });
  const problems = useMemo(
    () =>
      (!isEmpty &&
        (plan.error ? toReport(plan.error).problems : plan.data && [...plan.data.findings, ...plan.data.warnings])) ||
      [],
    [isEmpty, plan.error, plan.data],
  );
  const isShown = !isEmpty && settled === text && plan.isSuccess && !plan.isPlaceholderData;
  // Consent stands only for the text and the consequences that it was given for.
  const [consentedTo, setConsentedTo] = useState<string>();
  const consequences = plan.data ? listConsequences(plan.data) : [];
  const asked = [settled, ...consequences].join('\n');
  const consented = consentedTo === asked;

  // The plan on show may be old, and the file would then take back a version that it does not mention.
  const [checking, setChecking] = useState(false);
  async function applyIfUnchanged(): Promise<void> {
    setChecking(true);
    const { data, isSuccess } = await plan.refetch();
    setChecking(false);
    if (!isSuccess) return;
    const baseVersion = data.pipeline.version - Number(data.pipeline.action !== 'none');
    // Rows change all the time, and are no reason to ask again.
    const isSame = isEqual(omit(data, ['documents', 'costs']), plan.data && omit(plan.data, ['documents', 'costs']));
    if (isSame) return apply.mutate({ body: { text, changeConnections: consented, baseVersion } });
    toast.warning('Nothing was applied', {
      description: 'What the file would change is different now. Read it again.',
    });
  }

  function outcome(): ReactNode {
    if (isEmpty) {
      return (
        <EmptyState icon={<FileText />} title="No file yet">
          Choose or paste one to see what it would change. Nothing is saved until you apply it.
        </EmptyState>
      );
    }
    if (plan.error && problems.length === 0) return <ErrorNotice error={plan.error} />;
    if (plan.error)
      return <Notice tone="danger" title={`The file has ${countOf(problems.length, 'error')} to mend first.`} />;
    if (!plan.data) return <Skeleton />;
    return (
      <ApplyPlan
        plan={plan.data}
        consented={consented}
        onConsent={(given) => setConsentedTo(given ? asked : undefined)}
      />
    );
  }

  return (
    <div className="grid items-start gap-4 lg:grid-cols-[3fr_2fr]">
      <Card
        title="Pipeline file"
        description="YAML or JSON. Connections and the pipeline are matched by name."
        actions={<FilePicker accept=".yaml,.yml,.json" onPick={([file]) => onChange(file?.text ?? '', [])} />}
        flush
      >
        <div className="flex h-72 flex-col lg:h-[65dvh]">
          <YamlBox
            label="Text of the pipeline file"
            value={text}
            onChange={(next) => onChange(next)}
            problems={problems}
          />
        </div>
      </Card>
      <div className="min-w-0 space-y-4">
        <Card
          title="What it changes"
          actions={
            <Button
              variant="primary"
              size="sm"
              disabled={!isShown || changesNothing(plan.data) || (consequences.length > 0 && !consented)}
              loading={checking || apply.isPending || apply.isSuccess}
              onClick={() => void applyIfUnchanged()}
            >
              Apply
            </Button>
          }
        >
          <div className="space-y-3">
            {apply.error && <ErrorNotice error={apply.error} />}
            {outcome()}
          </div>
        </Card>
        {notes.length > 0 && <ImportNotes notes={notes} />}
      </div>
    </div>
  );
}
