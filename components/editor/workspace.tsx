import { Columns3 } from 'lucide-react';
import dynamic from 'next/dynamic';
import { memo, useDeferredValue, useMemo, type ReactNode } from 'react';
import { Button } from '@/components/ui/button';
import { cn } from '@/components/ui/cn';
import { ToneIcon } from '@/components/ui/notice';
import { Skeleton } from '@/components/ui/skeleton';
import { Tabs } from '@/components/ui/tabs';
import { Inspector } from './inspector/inspector';
import { PreviewPane } from './preview/preview-pane';
import { SearchView } from './search/search-view';
import { SettingsView } from './settings/settings-view';
import { EditorContext, Settled, useEditor, useSettled } from './state/editor-context';
import { useUrlState } from './state/url-state';
import { TablesPane } from './tables/tables-pane';
import { AddFieldMenu } from './tree/add-field-menu';
import { FieldsView } from './tree/fields-view';
import { FindField } from './tree/find-field';

const DiagramView = dynamic(async () => (await import('./diagram/diagram-view')).DiagramView, {
  loading: () => <Skeleton />,
});
const YamlView = dynamic(async () => (await import('./yaml/yaml-view')).YamlView, { loading: () => <Skeleton /> });

const VIEWS = { fields: FieldsView, diagram: DiagramView, yaml: YamlView, search: SearchView, settings: SettingsView };
const PANES = ['tables', 'design', 'preview'] as const;

/** Made once, so that they render again only for what they read themselves. */
const TABLES = (
  <Settled>
    <TablesPane />
  </Settled>
);
const FIELD_TOOLS = (
  <Settled>
    <FieldTools />
  </Settled>
);

function FieldTools(): ReactNode {
  return (
    <span className="flex">
      <FindField />
      {!useEditor().readOnly && <AddFieldMenu />}
    </span>
  );
}

/** Thousands of lines of JSON must not stand between a click and its paint, so the preview follows afterwards. */
const Preview = memo(function Preview(): ReactNode {
  const editor = useDeferredValue(useSettled());
  const pane = useMemo(() => <PreviewPane key={editor.position} />, [editor.position]);
  return <EditorContext value={editor}>{pane}</EditorContext>;
});

/** Three panes side by side, or one at a time where the screen is narrow. The diagram takes the room of all three. */
export const Workspace = memo(function Workspace(): ReactNode {
  const { inspecting, yaml, readOnly } = useEditor();
  const [{ view, wide, sides, pane: asked }, setUrl] = useUrlState();
  const panes = PANES.filter((name) => name !== 'tables' || !readOnly);
  const pane = panes.includes(asked) ? asked : 'design';
  const alone = view === 'diagram' && !sides;
  const paneClass = (name: typeof pane): string =>
    cn(
      'flex min-h-0 min-w-0 flex-col max-lg:flex-1',
      name !== pane && 'max-lg:hidden',
      name !== 'design' && alone && 'lg:hidden',
    );
  const View = VIEWS[view];
  const waits = yaml?.waiting && (
    <span aria-hidden title="It cannot be read yet" className="-mt-0.5">
      <ToneIcon tone="danger" />
    </span>
  );
  const tabs = [
    { value: 'fields', label: 'Fields' },
    { value: 'diagram', label: 'Diagram' },
    { value: 'yaml', label: <>YAML{waits}</> },
    { value: 'search', label: 'Search' },
    { value: 'settings', label: 'Settings' },
  ] as const;
  const sidesSwitch = (
    <Button variant="ghost" size="sm" className="max-lg:hidden" onClick={() => void setUrl({ sides: !sides })}>
      <Columns3 /> {sides ? 'Hide' : 'Show'} the side panes
    </Button>
  );
  return (
    <>
      <div className="flex min-h-0 flex-1 bg-surface">
        {!readOnly && (
          <section
            aria-label="Tables"
            className={cn(paneClass('tables'), 'lg:w-56 lg:shrink-0 lg:border-r xl:w-62', wide && 'lg:hidden')}
          >
            {TABLES}
          </section>
        )}
        <div className={cn(paneClass('design'), 'flex-1', alone && 'lg:flex-row')}>
          <Tabs
            aria-label="View"
            value={view}
            onChange={(next) => void setUrl({ view: next })}
            tabs={tabs}
            aside={view === 'fields' ? FIELD_TOOLS : view === 'diagram' && sidesSwitch}
            className="flex-1"
            listClassName="pr-1.5 pl-4"
            panelClassName="flex flex-col"
          >
            <View />
          </Tabs>
          {inspecting && (view === 'fields' || view === 'diagram') && <Inspector beside={alone} />}
        </div>
        <section
          aria-label="Preview"
          className={cn(paneClass('preview'), 'lg:shrink-0 lg:border-l', wide ? 'lg:w-[56%]' : 'lg:w-[31%]')}
        >
          <Preview />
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
