import type { ReactNode } from 'react';
import type { SummaryResult } from '../../model/result.ts';
import type { ViewProps } from '../contract.ts';
import { findColumn } from '../labels/columns.ts';
import { asNumber, formatShort, NO_VALUE, valueFormatter } from '../labels/format-value.ts';
import { describeStanding, formatFigure } from '../labels/standing.ts';
import { shownFigures } from '../questions/target.ts';
import { judgeThresholds } from '../results/goal.ts';
import { findSelected, nameMarks, summaryOf } from '../results/groups.ts';
import { measureDisplay } from '../questions/measure.ts';
import { blankNote } from '../results/plot.ts';
import { Choice } from '../parts/Choice.tsx';
import { Flash } from '../parts/Flash.tsx';
import { Measured, type Box } from '../parts/Measured.tsx';
import { NoRows } from '../parts/NoRows.tsx';
import { Pager, PAGER_HEIGHT } from '../parts/Pager.tsx';
import { StatusIcon } from '../parts/StatusBadge.tsx';
import { usePaging } from '../parts/use-paging.ts';
import type { LeaderboardConfig } from './spec.ts';
import styles from './View.module.css';

/** In em. Entries stretch between these to fill the height. */
const ENTRY_HEIGHT = { least: 1.85, most: 2.8 };

export function View(props: ViewProps<LeaderboardConfig>): ReactNode {
  const result = summaryOf(props.results);
  if (!result) return null;
  if (result.marks.length === 0) return <NoRows {...props} />;
  return <Measured>{(box) => <Ranking {...props} result={result} box={box} />}</Measured>;
}

function Ranking({
  config,
  columns,
  results,
  calendar,
  mode,
  selected,
  onChoose,
  result,
  box,
}: ViewProps<LeaderboardConfig> & { result: SummaryResult; box: Box }): ReactNode {
  const column = findColumn(columns, config.groupBy);
  const entries = nameMarks(result, config, columns, calendar);
  const note = results.blanks?.rowCount ? blankNote(column) : undefined;
  const values = entries.map((entry) => entry.values[0]);
  const display = measureDisplay(config.measure, columns, config.format);
  const show = valueFormatter(display, values, calendar.timeZone);
  const short = (amount: number): string => formatShort(amount, display);
  const hasTargets = entries.some((entry) => entry.standing);
  const wanted = config.rankBy;
  const rankBy =
    wanted && entries.some((it) => it.standing?.[wanted] !== undefined) ? wanted : undefined;
  const scores = rankBy ? entries.map((entry) => entry.standing?.[rankBy] ?? null) : values;
  const largest = Math.max(...scores.map((score) => asNumber(score) ?? 0), 0) || 1;
  const beside = hasTargets ? shownFigures(config).filter((it) => it !== rankBy) : [];
  const chosen = entries[findSelected(entries, selected)];

  const allFit = !note && entries.length * ENTRY_HEIGHT.least <= box.height / box.em;
  const room = box.height / box.em - (allFit ? 0 : PAGER_HEIGHT);
  const pages = Math.ceil(entries.length / Math.max(Math.floor(room / ENTRY_HEIGHT.least), 1));
  const paging = usePaging(entries.length, Math.ceil(entries.length / pages), mode);
  const height = `${Math.min(room / paging.limit, ENTRY_HEIGHT.most)}em`;

  return (
    <div className={styles.board}>
      <ol className={styles.list}>
        {entries.slice(paging.offset, paging.offset + paging.limit).map((entry) => {
          const { standing } = entry;
          const [value] = entry.values;
          const score = scores[entries.indexOf(entry)];
          const verdict = judgeThresholds(asNumber(value), config) ?? standing?.verdict;
          const rank = score === null ? NO_VALUE : scores.indexOf(score) + 1;
          const amount = rankBy && (typeof value === 'number' ? short(value) : NO_VALUE);
          const detail = standing
            ? describeStanding(standing, beside, short, amount)
            : hasTargets && `${amount ? `${amount} · ` : ''}No target`;
          return (
            <li key={entry.id} style={{ height }}>
              <Choice
                mark={entry.mark}
                onChoose={onChoose}
                chosen={entry === chosen}
                className={styles.entry}
              >
                <span className={styles.rank} data-first={rank === 1}>
                  {rank}
                </span>
                <span className={styles.name}>
                  <span
                    className={styles.bar}
                    style={{ width: `${(100 * Math.max(asNumber(score) ?? 0, 0)) / largest}%` }}
                  />
                  <span className="truncate">{entry.label}</span>
                  {detail && (
                    <span className={styles.detail}>
                      <span>{detail}</span>
                    </span>
                  )}
                  <Flash className={styles.value}>
                    {rankBy ? formatFigure(standing, rankBy, show) : show(value)}
                  </Flash>
                </span>
                {verdict ? (
                  <StatusIcon verdict={verdict} />
                ) : (
                  hasTargets && <span className={styles.noVerdict} />
                )}
              </Choice>
            </li>
          );
        })}
      </ol>
      <Pager {...paging} mode={mode} note={note} />
    </div>
  );
}
