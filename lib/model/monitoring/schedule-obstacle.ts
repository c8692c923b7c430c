import { entryName, type Pipeline } from '../definition/pipeline';
import { enabledEntries } from '../definition/variants';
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

const NEEDS_KEY: RunMode[] = ['incremental', 'verify', 'repair'];

/** Why a schedule cannot do its work, as far as the newest version and the runs tell. */
export function scheduleObstacle(
  mode: RunMode,
  { definition, live }: { definition: Pipeline; live: boolean },
): ScheduleObstacle | undefined {
  const subject = `The schedule for ${MODES[mode].label}`;
  const entries = enabledEntries(definition);
  const keyless = NEEDS_KEY.includes(mode) ? entries.filter(isKeyless) : [];
  const hopeless = keyless.length > 0 && keyless.length === entries.length;
  if (!hopeless && live && (mode === 'full' || mode === 'incremental')) {
    const message = `${subject} never runs while live sync is on.`;
    return { message, remedy: 'Live sync keeps the indexes right, and needs no schedule.', hopeless };
  }
  if (keyless.length > 0) {
    const [first, ...others] = keyless.map(entryName);
    const who = others.length > 0 ? `${first} and ${countOf(others.length, 'other')} have` : `${first} has`;
    const message = `${subject} never runs${hopeless ? '' : ' for every index'}: ${who} no key.`;
    return { message, remedy: 'Set its key to columns that identify a row, or schedule a full load.', hopeless };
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
