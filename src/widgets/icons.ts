import {
  ChartArea,
  ChartColumn,
  ChartLine,
  ChartPie,
  ChartScatter,
  Hash,
  Image,
  Table,
  Target,
  Trophy,
  Type,
  type LucideIcon,
} from 'lucide-react';
import type { WidgetKind } from './specs.ts';

export const WIDGET_ICONS: Record<WidgetKind, LucideIcon> = {
  number: Hash,
  line: ChartLine,
  area: ChartArea,
  bar: ChartColumn,
  donut: ChartPie,
  scatter: ChartScatter,
  progress: Target,
  leaderboard: Trophy,
  table: Table,
  text: Type,
  image: Image,
};
