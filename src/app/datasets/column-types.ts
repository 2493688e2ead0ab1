import {
  Calendar,
  Clock,
  Hash,
  SquareCheck,
  SquareFunction,
  Type,
  type LucideIcon,
} from 'lucide-react';
import type { Column, ColumnType } from '../../model/column.ts';

export const TYPE_LABELS: Record<ColumnType, string> = {
  text: 'Text',
  number: 'Number',
  boolean: 'Yes or no',
  date: 'Date',
  datetime: 'Date and time',
};

const TYPE_ICONS: Record<ColumnType, LucideIcon> = {
  text: Type,
  number: Hash,
  boolean: SquareCheck,
  date: Calendar,
  datetime: Clock,
};

export function columnIcon({ type, formula }: Column): LucideIcon {
  return formula == null ? TYPE_ICONS[type] : SquareFunction;
}
