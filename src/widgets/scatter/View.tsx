import clsx from 'clsx';
import type { ReactNode } from 'react';
import { ScatterChart, XAxis, YAxis } from 'recharts';
import { formatCount, formatNumber } from '../../model/format.ts';
import { bottomAxis, leftAxis } from '../chart/axis-props.tsx';
import chart from '../chart/chart.module.css';
import { Grid } from '../chart/Guides.tsx';
import { Legend } from '../chart/Legend.tsx';
import { paced } from '../chart/paced.tsx';
import type { ViewProps } from '../contract.ts';
import { Fill } from '../parts/Fill.tsx';
import { Measured, type Box } from '../parts/Measured.tsx';
import { NoRows } from '../parts/NoRows.tsx';
import { buildCloud, cloudAxis, type Cloud } from './cloud.ts';
import { Dots } from './Dots.tsx';
import type { ScatterConfig } from './spec.ts';
import styles from './View.module.css';

export const View = paced((props: ViewProps<ScatterConfig>): ReactNode => {
  const result = props.results.main;
  if (result?.kind !== 'points') return null;
  if (result.points.length === 0) return <NoRows {...props} />;

  const cloud = buildCloud(props, result);
  const sampled = result.points.length < result.rowCount;
  const note = sampled
    ? `A sample of ${formatNumber(result.points.length)} from ${formatCount(result.rowCount, 'point')}`
    : undefined;
  return (
    <Fill note={note}>
      <Legend
        entries={props.config.splitBy ? cloud.series : []}
        onChoose={props.onChoose}
        selected={props.selected}
      />
      <Measured className={clsx(chart.chart, styles.plot)}>
        {(box) => <Chart {...props} cloud={cloud} box={box} />}
      </Measured>
    </Fill>
  );
});

function Chart({
  cloud,
  box,
  calendar,
  mode,
  selected,
  onChoose,
}: ViewProps<ScatterConfig> & { cloud: Cloud; box: Box }): ReactNode {
  const { width, height, em } = box;
  const { dots, xColumn, yColumn } = cloud;
  const x = cloudAxis(
    dots.map((dot) => dot.x),
    Math.min(width / (7 * em), 8),
    xColumn,
    calendar.timeZone,
  );
  const y = cloudAxis(
    dots.map((dot) => dot.y),
    Math.min(height / (3.6 * em), 6),
    yColumn,
    calendar.timeZone,
  );
  return (
    <ScatterChart
      data={x.domain.map((end, index) => ({ x: end, y: y.domain[index] }))}
      width={width}
      height={height}
      accessibilityLayer={false}
      margin={{ top: 1.9 * em, right: 0.5 * em, bottom: 1.1 * em, left: 0 }}
    >
      <Grid axes="both" em={em} />
      <XAxis
        dataKey="x"
        type="number"
        domain={x.domain}
        ticks={x.ticks}
        allowDataOverflow
        {...bottomAxis(x.format, box)}
      />
      <YAxis
        dataKey="y"
        type="number"
        domain={y.domain}
        ticks={y.ticks}
        allowDataOverflow
        {...leftAxis(y.format, y.ticks, box)}
      />
      <text className={chart.tick} y="1em">
        ↑ {yColumn.name}
      </text>
      <text className={chart.tick} x={width} y={height} dy="-0.2em" textAnchor="end">
        {xColumn.name} →
      </text>
      <Dots
        cloud={cloud}
        box={box}
        interactive={mode === 'app'}
        selected={selected}
        onChoose={onChoose}
      />
    </ScatterChart>
  );
}
