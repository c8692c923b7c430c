import type { Shape } from '../definition/shape';
import type { Problem } from '../errors';
import { errorAt } from '../problem';
import { allShapes, dottedName } from './index-shape';

function illegalName(engine: string, shape: Shape, fault: string): Problem {
  const message = `${engine} cannot have a field named "${dottedName(shape)}": ${fault}.`;
  return errorAt([...shape.path, 'name'], 'illegal_field_name', message, 'Rename the field.');
}

/** Every engine reads a dot as nesting, so `a.b` beside an `a` that holds a `b` would be searched as one field. */
export function pathProblems(
  engine: string,
  shapes: Shape[],
  ownFault: (shape: Shape, outer: Shape[]) => string | false | undefined,
): Problem[] {
  const all = allShapes(shapes);
  const byPath = new Map<string, Shape[]>();
  for (const shape of all) byPath.set(dottedName(shape), [...(byPath.get(dottedName(shape)) ?? []), shape]);
  return all.flatMap((shape) => {
    const path = dottedName(shape);
    const start = path.length - shape.name.length;
    const outer = [...shape.name.matchAll(/\./g)].flatMap(
      ({ index }) => byPath.get(path.slice(0, start + index)) ?? [],
    );
    // Of two that meet, the one with fewer levels has the dot in its name.
    const twin = byPath
      .get(path)!
      .find((other) => other.names.join('\0') !== shape.names.join('\0') && other.names.length >= shape.names.length);
    const open = outer.find(hasOwnInside);
    const fault =
      ownFault(shape, outer) ||
      (twin && `a dot means nesting, and "${twin.name}" in "${twin.names.slice(0, -1).join('.')}" has the same path`) ||
      (open && `a dot means nesting, so it would be mixed with what "${dottedName(open)}" holds`);
    return fault ? [illegalName(engine, shape, fault)] : [];
  });
}

/** Its keys come from data or from the writer, or it is a list, which a value from outside would lengthen. */
function hasOwnInside(shape: Shape): boolean {
  return shape.node === 'object' ? shape.cardinality !== 'one' : ['json', 'map', 'geo'].includes(shape.type);
}
