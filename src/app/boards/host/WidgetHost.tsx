import clsx from 'clsx';
import { useAtomValue } from 'jotai';
import { FunnelX, Settings2, TriangleAlert } from 'lucide-react';
import { memo, Suspense, useEffect, type ReactNode } from 'react';
import type { LiveBoard } from '../../../client/boards/live-board.ts';
import type { Drawing, Problem, WidgetState } from '../../../client/boards/widget-state.ts';
import { widgetTitle } from '../../../client/boards/widget-title.ts';
import type { Widget } from '../../../model/board.ts';
import type { Filter } from '../../../model/filter.ts';
import { Button } from '../../../ui/Button.tsx';
import { EmptyState } from '../../../ui/EmptyState.tsx';
import { ErrorBoundary } from '../../../ui/ErrorBoundary.tsx';
import type { ViewProps } from '../../../widgets/contract.ts';
import { describeRange } from '../../../widgets/labels/describe-filter.ts';
import { dateColumnOf, rowSelectionSchema } from '../../../widgets/questions/row-selection.ts';
import { isWidgetKind } from '../../../widgets/specs.ts';
import { preloadView, WidgetView } from '../../../widgets/views.ts';
import { useFileUrl } from '../../files/use-file-url.ts';
import { atomOf, calendarAtom, columnsAtom } from '../../state/atoms.ts';
import { LateBadge } from './LateBadge.tsx';
import styles from './WidgetHost.module.css';
import { WidgetLoading } from './WidgetLoading.tsx';

const WALL_RETRY_MS = 10_000;
const NOT_FILTERED = 'Some of the board’s filters do not apply: this dataset lacks their columns.';

/** A mark that someone clicked, with what the widget was showing. */
export interface Choice {
  mark: Filter;
  shiftKey: boolean;
  drawing: Drawing;
  title: string;
}

interface WidgetHostProps {
  widget: Widget;
  board: LiveBoard;
  mode: ViewProps['mode'];
  className?: string;
  onChoose?: (choice: Choice) => void;
  renderActions?: (state: WidgetState, title: string) => ReactNode;
  renderRepair?: (problem: Problem) => ReactNode;
}

/**
 * A live widget in its frame, for boards and wall screens alike. It fills its parent, scales with
 * its font size, and is `aria-busy` until it has something to show.
 */
export const WidgetHost = memo(function WidgetHost({
  widget,
  board,
  mode,
  className,
  onChoose,
  renderActions,
  renderRepair,
}: WidgetHostProps): ReactNode {
  const live = board.widget(widget.id);
  const state = useAtomValue(atomOf(live.state));
  const view = useAtomValue(atomOf(board.view));
  const title = widgetTitle(widget, useAtomValue(columnsAtom(widget.dataset_id)));
  const calendar = useAtomValue(calendarAtom);
  const imageUrl = useFileUrl(widget.storage_key);
  const isBare = widget.title === '' && !widget.dataset_id && state.status === 'ready';

  // The kind's code loads alongside the rows. If that fails, drawing tries again and says so.
  useEffect(() => {
    if (isWidgetKind(widget.kind)) preloadView(widget.kind).catch(() => undefined);
  }, [widget.kind]);

  return (
    <figure
      aria-label={title}
      aria-busy={state.status === 'loading' || (widget.file_id !== null && !imageUrl)}
      className={clsx(styles.frame, className)}
      data-widget={widget.id}
      data-bare={isBare || undefined}
    >
      <figcaption className={styles.caption}>
        <h2 className={clsx('truncate', isBare && 'visually-hidden')} title={title}>
          {title}
        </h2>
        {state.status === 'ready' && widget.dataset_id && (
          <ScopeNote drawing={state} timeZone={calendar.timeZone} />
        )}
        {renderActions?.(state, title)}
      </figcaption>
      <div className={styles.body}>
        {state.status === 'loading' && <WidgetLoading datasetId={widget.dataset_id} />}
        {state.status === 'problem' && (
          <ProblemNote problem={state.problem} repair={renderRepair?.(state.problem)} />
        )}
        {state.status === 'ready' && (
          <ErrorBoundary
            resetKey={state}
            fallback={(message, retry) => <Crash {...{ message, retry, mode }} />}
          >
            <Suspense fallback={<WidgetLoading />}>
              <WidgetView
                kind={state.kind}
                config={state.config}
                columns={state.columns}
                results={state.results}
                scope={state.scope}
                calendar={calendar}
                mode={mode}
                imageUrl={imageUrl}
                selected={view.filters.find((it) => it.widget === widget.id)?.filter}
                onChoose={
                  onChoose &&
                  (({ filter }, { shiftKey }) =>
                    onChoose({ mark: filter, shiftKey, drawing: state, title }))
                }
                onPage={live.showPage}
              />
            </Suspense>
          </ErrorBoundary>
        )}
      </div>
      {state.status === 'ready' && widget.dataset_id && <LateBadge datasetId={widget.dataset_id} />}
    </figure>
  );
});

/** Says where a widget does not follow the board, so that nobody takes it for filtered. */
function ScopeNote({ drawing, timeZone }: { drawing: Drawing; timeZone: string }): ReactNode {
  const source = rowSelectionSchema.parse(drawing.config);
  const hasNoDates = drawing.scope.range && !dateColumnOf(source, drawing.columns);
  const range = hasNoDates ? 'All time' : source.range && describeRange(source.range, timeZone);
  return (
    <>
      {range && <span className={clsx(styles.note, 'truncate')}>{range}</span>}
      {drawing.isPartlyFiltered && (
        <span role="img" aria-label={NOT_FILTERED} title={NOT_FILTERED} className={styles.flag}>
          <FunnelX aria-hidden />
        </span>
      )}
    </>
  );
}

function ProblemNote({ problem, repair }: { problem: Problem; repair: ReactNode }): ReactNode {
  const isUnfinished = problem.cause === 'unfinished' || problem.cause === 'no-image';
  return (
    <EmptyState
      compact
      className={styles.problem}
      icon={isUnfinished ? Settings2 : TriangleAlert}
      title={<span title={problem.message}>{problem.message}</span>}
      action={repair}
    />
  );
}

interface CrashProps extends Pick<ViewProps, 'mode'> {
  message: string;
  retry: () => void;
}

function Crash({ message, retry, mode }: CrashProps): ReactNode {
  // Nobody stands at a wall screen to press the button.
  useEffect(() => {
    const timer = mode === 'wall' ? setTimeout(retry, WALL_RETRY_MS) : undefined;
    return () => clearTimeout(timer);
  }, [mode, retry]);

  return (
    <EmptyState
      compact
      className={styles.problem}
      icon={TriangleAlert}
      title="This widget could not be drawn"
      action={
        mode === 'app' && (
          <Button size="sm" onClick={retry}>
            Try again
          </Button>
        )
      }
    >
      {message}
    </EmptyState>
  );
}
