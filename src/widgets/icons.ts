import {
  ChartArea,
  ChartColumn,
  ChartLine,
  ChartPie,
  ChartScatter,
  Funnel,
  Grid3x3,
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
  funnel: Funnel,
  progress: Target,
  leaderboard: Trophy,
  table: Table,
  pivot: Grid3x3,
  text: Type,
  image: Image,
};
