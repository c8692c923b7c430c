import { uniq } from 'es-toolkit';
import { Plus, X } from 'lucide-react';
import type { ReactNode } from 'react';
import { ColumnSetting, TextSetting } from '@/components/editor/form/settings';
import { JSON_PATH } from '@/components/editor/form/typed-values';
import { useSetting } from '@/components/editor/form/use-setting';
import { useTable } from '@/components/editor/state/use-catalog';
import { IconButton } from '@/components/ui/button';
import { Checkbox } from '@/components/ui/checkbox';
import type { Column } from '@/lib/model/catalog';
import type { Matching, TableName } from '@/lib/model/definition/relation';
import { withMatch } from '@/lib/model/edits/hops';
import type { Path } from '@/lib/model/errors';

interface MatchEditorProps {
  /** Of the hop, or of its `repeat`. */
  path: Path;
  near: TableName;
  far: TableName;
  labels?: [near: string, far: string];
}

/** The pairs of columns that join two tables, and where the key lies in those that are JSON. */
export function MatchEditor({ path, near, far, labels }: MatchEditorProps): ReactNode {
  const { value: matching = { match: {} }, set } = useSetting<Matching>(path);
  const [nearColumns = [], farColumns = []] = [useTable(near).data?.columns, useTable(far).data?.columns];
  const { match } = matching;
  const pairs = Object.entries(match);
  const write = (next: string[][]): void => set(withMatch(matching, Object.fromEntries(next)));
  const unused = nearColumns.find(({ name }) => !Object.hasOwn(match, name))?.name ?? 'column';
  const jsonAmong = (columns: Column[], names: string[]): string[] =>
    columns.flatMap(({ name, type }) =>
      names.includes(name) && !type.array && /^jsonb?$/.test(type.base) ? name : [],
    );
  const json = uniq([
    ...jsonAmong(nearColumns, Object.keys(match)),
    ...jsonAmong(farColumns, Object.values(match)),
    ...Object.keys(matching.matchPath ?? {}),
  ]);
  const isList = (columns: Column[], column: string): boolean =>
    columns.some(({ name, type }) => name === column && type.array);

  return (
    <>
      {pairs.map(([from, to], position) => {
        const [holds, held] = [isList(nearColumns, from), isList(farColumns, to)];
        return (
          <div key={position} className="flex items-end gap-1.5">
            <ColumnSetting
              bare={position > 0}
              label={labels?.[0] ?? `Column of ${near.table}`}
              path={[...path, 'match', from]}
              value={from}
              table={near}
              className="flex-1"
              onPick={(name) => write(pairs.with(position, [name, to]))}
            />
            <span className="leading-8 text-muted">{holds === held ? '=' : holds ? 'has' : 'in'}</span>
            <ColumnSetting
              bare={position > 0}
              label={labels?.[1] ?? `Matching column of ${far.table}`}
              path={[...path, 'match', from]}
              table={far}
              className="flex-1"
              onPick={(name) => write(pairs.with(position, [from, name]))}
            />
            {position === 0 ? (
              <IconButton label="Join on another column too" onClick={() => write([...pairs, [unused, unused]])}>
                <Plus />
              </IconButton>
            ) : (
              <IconButton label="Remove this pair" onClick={() => write(pairs.toSpliced(position, 1))}>
                <X />
              </IconButton>
            )}
          </div>
        );
      })}
      {json.map((column) => (
        <PathSetting key={column} path={[...path, 'matchPath', column]} column={column} />
      ))}
    </>
  );
}

function PathSetting({ path, column }: { path: Path; column: string }): ReactNode {
  const { value, set } = useSetting<string | string[]>(path);
  return (
    <>
      <Checkbox
        label={`Look for the key inside ${column}`}
        checked={value !== undefined}
        onChange={(checked) => set(checked ? [] : undefined)}
      />
      {value !== undefined && (
        <TextSetting
          label={`Path in ${column}`}
          hint="Such as brand.id. It leads to one key, or to an array of them."
          path={path}
          notation={JSON_PATH}
          whenEmpty={[]}
          placeholder="the value itself"
          className="ml-2 border-l pl-3"
        />
      )}
    </>
  );
}
