import dynamic from 'next/dynamic';
import { memo, type ReactNode } from 'react';
import { cn } from '@/components/ui/cn';
import { Skeleton } from '@/components/ui/skeleton';
import { Tabs } from '@/components/ui/tabs';
import { Inspector } from './inspector/inspector';
import { PreviewPane } from './preview/preview-pane';
import { SettingsView } from './settings/settings-view';
import { useEditor } from './state/editor-context';
import { useUrlState } from './state/url-state';
import { TablesPane } from './tables/tables-pane';
import { AddFieldMenu } from './tree/add-field-menu';
import { FieldsView } from './tree/fields-view';

const DiagramView = dynamic(async () => (await import('./diagram/diagram-view')).DiagramView, {
  loading: () => <Skeleton />,
});
const YamlView = dynamic(async () => (await import('./yaml/yaml-view')).YamlView, { loading: () => <Skeleton /> });

const VIEWS = { fields: FieldsView, diagram: DiagramView, yaml: YamlView, settings: SettingsView };
const TABS = [
  { value: 'fields', label: 'Fields' },
  { value: 'diagram', label: 'Diagram' },
  { value: 'yaml', label: 'YAML' },
  { value: 'settings', label: 'Settings' },
] as const;
const PANES = ['tables', 'design', 'preview'] as const;

/** Three panes side by side, or one at a time where the screen is narrow. */
export const Workspace = memo(function Workspace(): ReactNode {
  const { position, inspecting, readOnly } = useEditor();
  const [{ view, wide, pane: asked }, setUrl] = useUrlState();
  const panes = PANES.filter((name) => name !== 'tables' || !readOnly);
  const pane = panes.includes(asked) ? asked : 'design';
  const paneClass = (name: typeof pane): string =>
    cn('flex min-h-0 min-w-0 flex-col max-lg:flex-1', name !== pane && 'max-lg:hidden');
  const View = VIEWS[view];
  return (
    <>
      <div className="flex min-h-0 flex-1 bg-surface">
        {!readOnly && (
          <section
            aria-label="Tables"
            className={cn(paneClass('tables'), 'lg:w-56 lg:shrink-0 lg:border-r xl:w-62', wide && 'lg:hidden')}
          >
            <TablesPane />
          </section>
        )}
        <div className={cn(paneClass('design'), 'flex-1')}>
          <Tabs
            aria-label="View"
            value={view}
            onChange={(next) => void setUrl({ view: next })}
            tabs={TABS}
            aside={view === 'fields' && !readOnly && <AddFieldMenu />}
            className="flex-1"
            listClassName="pr-1.5 pl-4"
            panelClassName="flex flex-col"
          >
            <View />
          </Tabs>
          {inspecting && (view === 'fields' || view === 'diagram') && <Inspector />}
        </div>
        <section
          aria-label="Preview"
          className={cn(paneClass('preview'), 'lg:shrink-0 lg:border-l', wide ? 'lg:w-[56%]' : 'lg:w-[31%]')}
        >
          <PreviewPane key={position} />
        </section>
      </div>
      <div role="group" aria-label="Pane" className="flex shrink-0 gap-1 border-t bg-subtle p-1 lg:hidden">
        {panes.map((name) => (
          <button
            key={name}
            type="button"
            aria-pressed={name === pane}
            className="h-8 flex-1 rounded-md font-medium text-muted capitalize aria-pressed:bg-surface aria-pressed:text-fg aria-pressed:shadow-card"
            onClick={() => void setUrl({ pane: name })}
          >
            {name}
          </button>
        ))}
      </div>
    </>
  );
});
