import type { Shape } from '../definition/shape';
import type { Problem } from '../errors';
import { warningAt } from '../problem';
import { allShapes, dottedName } from './index-shape';

/** Says what an engine cannot do with a field, as the rest of a sentence that starts with the engine's name. */
export type Lack = (shape: Shape) => string | false | undefined;

export const lacksNesting: Lack = (shape) =>
  shape.node === 'object' && shape.nested && 'has no `nested` type, so one filter can match across different rows of';

export const lacksEnumOrder: Lack = (shape) =>
  shape.node === 'leaf' && shape.sortable && shape.variants && 'sorts by the alphabet, not by the `variants` of';

export function missingFeatures(engine: string, shapes: Shape[], lacks: Lack[]): Problem[] {
  return allShapes(shapes).flatMap((shape) =>
    lacks.flatMap((lack) => {
      const words = lack(shape);
      return words ? [warningAt(shape.path, 'unsupported_feature', `${engine} ${words} "${dottedName(shape)}".`)] : [];
    }),
  );
}
