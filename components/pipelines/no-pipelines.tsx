'use client';
import { Plus, Upload, Workflow } from 'lucide-react';
import type { ReactNode } from 'react';
import { useCan } from '@/components/shell/use-actor';
import { LinkButton } from '@/components/ui/button';
import { Card } from '@/components/ui/card';
import { EmptyState } from '@/components/ui/empty-state';

export function NewPipelineButtons(): ReactNode {
  if (!useCan('editor')) return null;
  return (
    <>
      <LinkButton href="/pipelines/import">
        <Upload /> Import
      </LinkButton>
      <LinkButton variant="primary" href="/pipelines/new">
        <Plus /> New pipeline
      </LinkButton>
    </>
  );
}

export function NoPipelines(): ReactNode {
  return (
    <Card>
      <EmptyState icon={<Workflow />} title="No pipelines yet" action={<NewPipelineButtons />}>
        A pipeline turns a Postgres table and its relations into search documents, and keeps them correct.
        {!useCan('editor') && ' An editor can add one.'}
      </EmptyState>
    </Card>
  );
}
