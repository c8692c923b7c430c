import { enabledEntries, entryName, type IndexEntry, type Pipeline } from '../definition/pipeline';
import { isKeyless } from '../engines/key-rule';
import { countOf } from '../format';
import type { RunMode } from '../runs/run';
import { MODES } from './run-modes';

export interface ScheduleObstacle {
  message: string;
  remedy: string;
  /** The mapping lets no run of this mode do anything, so such a schedule is refused. */
  hopeless: boolean;
}

interface Need {
  modes: RunMode[];
  what: string;
  lacks(entry: IndexEntry): boolean;
  remedy: string;
}

/** What a mode needs of each entry. */
const NEEDS: Need[] = [
  {
    modes: ['incremental', 'verify', 'repair'],
    what: 'key',
    lacks: isKeyless,
    remedy: 'Set its key to columns that identify a row, or schedule a full load.',
  },
  {
    modes: ['incremental'],
    what: 'cursor',
    lacks: (entry) => entry.cursor === undefined,
    remedy: 'Set its cursor to a column that rises with every change, such as updated_at, or schedule a repair.',
  },
];

/** Why a schedule cannot do its work, as far as the newest version and the runs tell. */
export function scheduleObstacle(
  mode: RunMode,
  { definition, live }: { definition: Pipeline; live: boolean },
): ScheduleObstacle | undefined {
  const subject = `The schedule for ${MODES[mode].label}`;
  const entries = enabledEntries(definition);
  const needs = NEEDS.filter(({ modes }) => modes.includes(mode));
  const [need] = needs.filter(({ lacks }) => entries.some(lacks));
  const hopeless = need !== undefined && entries.every((entry) => needs.some(({ lacks }) => lacks(entry)));

  if (!hopeless && live && (mode === 'full' || mode === 'incremental')) {
    const message = `${subject} never runs while live sync is on.`;
    return { message, remedy: 'Live sync keeps the indexes up to date. Schedule a repair instead.', hopeless };
  }
  if (need) {
    const [first, ...others] = entries.filter(need.lacks).map(entryName);
    const who = others.length > 0 ? `${first} and ${countOf(others.length, 'other')} have` : `${first} has`;
    const message = `${subject} never runs${hopeless ? '' : ' for every index'}: ${who} no ${need.what}.`;
    return { message, remedy: need.remedy, hopeless };
  }
  // Not hopeless: a pipeline may well be scheduled before it is finished, or while its indexes are switched off.
  if (entries.length > 0 && definition.destinations.length > 0) return undefined;
  const [lack, remedy] = entries.length > 0 ? ['destination', 'Add one'] : ['enabled index', 'Enable one'];
  return {
    message: `${subject} never runs: the pipeline has no ${lack}.`,
    remedy: `${remedy} in the editor.`,
    hopeless,
  };
}
