import { typed, type Operand } from '../operand';
import { coordinateJson } from './number-json';
import { TypeMismatch, type Target } from './target';

export type PointForm = 'object' | 'array' | 'lng';

const WGS84 = 4326;

/** Null when either coordinate is. */
export function pointJson(lat: Operand, lon: Operand, form: PointForm, target: Target): string {
  const [open, between, close] =
    form === 'array' ? ['[', ',', ']'] : ['{"lat":', `,"${form === 'lng' ? 'lng' : 'lon'}":`, '}'];
  const [y, x] = [coordinateJson(lat, 'latitude', 90, target), coordinateJson(lon, 'longitude', 180, target)];
  return `'${open}' || (${y}) || '${between}' || (${x}) || '${close}'`;
}

export function columnPointJson({ sql, type }: Operand, form: PointForm, target: Target): string {
  const point = (lat: string, lon: string): string =>
    pointJson(typed(lat, 'float8'), typed(lon, 'float8'), form, target);
  if (type.base === 'point' && !type.array) return point(`((${sql})[1])`, `((${sql})[0])`);
  if (type.array || (type.base !== 'geometry' && type.base !== 'geography')) {
    const remedy = 'Name a point or PostGIS column, or two number columns as "lat" and "lon".';
    throw new TypeMismatch(`A value of type ${type.display} is not a point`, remedy);
  }
  // PostGIS keeps its functions in the schema of its types, which need not be on the search path.
  const schema = type.cast.slice(0, type.cast.lastIndexOf('.'));
  const shape = `${sql}::${schema}.geometry`;
  const placed = `case when ${schema}.st_srid(${shape}) = 0 then ${shape} else ${schema}.st_transform(${shape}, ${WGS84}) end`;
  const json = point(`${schema}.st_y(_point.shape)`, `${schema}.st_x(_point.shape)`);
  const converted = `(select ${json} from (select ${placed} as shape offset 0) _point)`;
  const fault = target.fault('a point', `${schema}.st_astext(${shape})`);
  return `case when ${schema}.st_geometrytype(${shape}) = 'ST_Point' then ${converted} when ${sql} is not null then ${fault} end`;
}
