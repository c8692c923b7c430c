import { omit } from 'es-toolkit';
import type { ReactNode } from 'react';
import { Picker } from '@/components/editor/form/picker';
import { FoldedSection, Grid } from '@/components/editor/form/section';
import { NumberSetting } from '@/components/editor/form/settings';
import { useActions } from '@/components/editor/state/editor-context';
import { FormField } from '@/components/ui/form-field';
import type { IndexEntry } from '@/lib/model/definition/pipeline';
import { shapeOf } from '@/lib/model/definition/shape';
import type { Path } from '@/lib/model/errors';

const FIRST_SPLIT = { maxCharacters: 1000, overlap: 100 };

export function PassagesSection({ entry: { split, fields = [] }, path }: { entry: IndexEntry; path: Path }): ReactNode {
  const { set } = useActions();
  const texts = shapeOf(fields).filter((shape) => shape.node === 'leaf' && shape.type === 'text' && !shape.array);
  const pick = (field: string): void => set(path, { field, ...omit(split ?? { field, ...FIRST_SPLIT }, ['field']) });
  return (
    <FoldedSection title="Passages" open={split !== undefined}>
      <Grid>
        <FormField label="Text to split" hint="One document for each passage.">
          <Picker
            label="Text to split"
            value={split?.field}
            options={texts.map(({ name }) => ({ value: name }))}
            placeholder="None"
            onChange={pick}
            onType={pick}
            onClear={split && (() => set(path, undefined))}
          />
        </FormField>
        {split && <NumberSetting label="Most characters" path={[...path, 'maxCharacters']} />}
        {split && <NumberSetting label="Overlap" path={[...path, 'overlap']} placeholder={0} />}
      </Grid>
    </FoldedSection>
  );
}
