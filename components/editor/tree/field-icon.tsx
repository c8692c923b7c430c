import {
  Binary,
  Braces,
  Calendar,
  Code,
  Equal,
  Hash,
  List,
  MapPin,
  Sigma,
  Tag,
  ToggleLeft,
  Type,
  type LucideIcon,
} from 'lucide-react';
import { memo, type ReactNode } from 'react';
import { isAggregate, type FieldType, type LeafField } from '@/lib/model/definition/field';

const BY_TYPE: Record<FieldType, LucideIcon> = {
  text: Type,
  identifier: Tag,
  keyword: Tag,
  enum: List,
  uuid: Tag,
  boolean: ToggleLeft,
  short: Hash,
  integer: Hash,
  long: Hash,
  float: Hash,
  double: Hash,
  decimal: Hash,
  date: Calendar,
  timestamp: Calendar,
  binary: Binary,
  json: Braces,
  map: Braces,
  vector: List,
};
const BY_KIND = { geo: MapPin, sql: Code, constant: Equal };

export const FieldIcon = memo(function FieldIcon({ field }: { field: LeafField }): ReactNode {
  const Icon = isAggregate(field)
    ? Sigma
    : field.kind === undefined || field.kind === 'column'
      ? BY_TYPE[field.type]
      : BY_KIND[field.kind];
  return <Icon className="mx-1.5 size-3 shrink-0 text-muted/70" />;
});
