import { ChevronsLeft, ChevronsRight } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { IconButton } from '@/components/ui/button';
import { Tabs } from '@/components/ui/tabs';
import { engineTypeOf, useEditor } from '../state/editor-context';
import { useUrlState } from '../state/url-state';
import { ChangesTab } from './changes-tab';
import { DocumentTab } from './document-tab';
import { MappingTab } from './mapping-tab';
import { RowsTab } from './rows-tab';
import { SqlTab } from './sql-tab';

const TABS = [
  { value: 'document', label: 'Document' },
  { value: 'mapping', label: 'Mapping' },
  { value: 'sql', label: 'SQL' },
  { value: 'changes', label: 'Changes' },
  { value: 'rows', label: 'Check rows' },
] as const;

export function PreviewPane(): ReactNode {
  const { pipeline, connections, readOnly } = useEditor();
  const [url, setUrl] = useUrlState();
  // A key is row data, so it stays out of the address, which logs and shared links would carry.
  const [key, setKey] = useState<string[]>();
  const tab = readOnly ? 'mapping' : url.preview;
  const readsIndex = engineTypeOf(connections, pipeline.source) !== undefined;
  const tabs = TABS.map((one) => (readsIndex && one.value === 'sql' ? { ...one, label: 'Query' } : one));
  return (
    <Tabs
      aria-label="Preview"
      value={tab}
      onChange={(preview) => void setUrl({ preview })}
      tabs={tabs.filter(({ value }) => !readOnly || value === 'mapping')}
      className="flex-1"
      aside={
        <IconButton
          label={url.wide ? 'Narrow the preview' : 'Widen the preview'}
          size="sm"
          className="max-lg:hidden"
          onClick={() => void setUrl({ wide: !url.wide })}
        >
          {url.wide ? <ChevronsRight /> : <ChevronsLeft />}
        </IconButton>
      }
      listClassName="gap-1 pr-1.5 pl-4 [&_[role=tablist]]:gap-2.5"
      panelClassName="flex flex-col"
    >
      {tab === 'document' && <DocumentTab chosen={key} onChoose={setKey} />}
      {tab === 'mapping' && <MappingTab />}
      {tab === 'sql' && <SqlTab />}
      {tab === 'changes' && <ChangesTab />}
      {tab === 'rows' && (
        <RowsTab
          onShow={(shown) => {
            setKey(shown);
            void setUrl({ preview: 'document' });
          }}
        />
      )}
    </Tabs>
  );
}
