import { useAtomValue } from 'jotai';
import { memo, useEffect, type ReactNode } from 'react';
import type { LiveBoard } from '../../../client/boards/live-board.ts';
import { rangeNote } from '../../../client/boards/question.ts';
import {
  isBare,
  type Drawing,
  type Problem,
  type WidgetState,
} from '../../../client/boards/widget-state.ts';
import { widgetTitle } from '../../../client/boards/widget-title.ts';
import type { Widget } from '../../../model/board.ts';
import type { Filter } from '../../../model/filter.ts';
import { formatCount, formatNumber } from '../../../model/format.ts';
import { ProgressBar } from '../../../ui/ProgressBar.tsx';
import type { ViewProps } from '../../../widgets/contract.ts';
import { isWidgetKind } from '../../../widgets/specs.ts';
import { preloadView } from '../../../widgets/views.ts';
import { WidgetAlerts } from '../../alerts/WidgetAlerts.tsx';
import { datasetsAtom } from '../../datasets/dataset-atoms.ts';
import { useFileUrl } from '../../files/use-file-url.ts';
import { publishedBody, publishedWarning } from '../../published/PublishedWidgetView.tsx';
import { describeMoment } from '../../published/times.ts';
import { atomOf, calendarAtom } from '../../state/atoms.ts';
import { columnsAtom, liveDatasetAtom, metricsAtom } from '../../state/live-datasets.ts';
import { serverNow } from '../../state/server-clock.ts';
import { DoubtDetails, Warnings } from './Warnings.tsx';
import { WidgetFrame, type WidgetBody } from './WidgetFrame.tsx';

/** Smaller datasets are there before anyone could read their progress. */
const WORTH_PROGRESS_ROWS = 5000;

/** A mark that someone clicked. */
export interface Choice {
  mark: Filter;
  shiftKey: boolean;
  /** What the widget was showing, unless its rows had yet to load. */
  drawing: Drawing | undefined;
  title: string;
}

interface WidgetHostProps {
  widget: Widget;
  board: LiveBoard;
  onChoose: (choice: Choice) => void;
  renderActions: (state: WidgetState, title: string) => ReactNode;
  renderRepair: (problem: Problem) => ReactNode;
}

/** A member's widget: its published results until its rows have loaded, and then its own. */
export const WidgetHost = memo(function WidgetHost({
  widget,
  board,
  onChoose,
  renderActions,
  renderRepair,
}: WidgetHostProps): ReactNode {
  const datasetId = widget.dataset_id;
  const live = board.widget(widget.id);
  const state = useAtomValue(atomOf(live.state));
  const standIn = useAtomValue(atomOf(live.standIn));
  const view = useAtomValue(atomOf(board.view));
  const columns = useAtomValue(columnsAtom(datasetId));
  const metrics = useAtomValue(metricsAtom(datasetId));
  const calendar = useAtomValue(calendarAtom);
  const imageUrl = useFileUrl(widget.storage_key);

  // The kind's code loads alongside the rows. If that fails, drawing tries again and says so.
  useEffect(() => {
    if (isWidgetKind(widget.kind)) preloadView(widget.kind).catch(() => undefined);
  }, [widget.kind]);

  const drawing = state.status === 'ready' ? state : undefined;
  const title =
    (!widget.title.trim() && standIn?.widget.title) || widgetTitle(widget, columns, metrics);
  const interaction: Partial<ViewProps> = {
    selected: view.filters.find((it) => it.widget === widget.id)?.filter,
    onChoose: ({ filter }, { shiftKey }) => onChoose({ mark: filter, shiftKey, drawing, title }),
  };

  function bodyOf(): WidgetBody {
    if (standIn) return publishedBody(standIn.widget, calendar, interaction);
    if (state.status === 'loading')
      return { ...state, progress: datasetId && <Progress datasetId={datasetId} /> };
    if (state.status === 'ready') {
      const { status, kind, config, columns, results, scope } = state;
      const data = { config, columns, results, scope, boardRange: scope.range, calendar, imageUrl };
      return { status, kind, ...data, ...interaction, onPage: live.showPage };
    }
    const { problem } = state;
    const isUnfinished = problem.cause === 'unfinished' || problem.cause === 'no-image';
    return {
      status: 'problem',
      message: problem.message,
      isUnfinished,
      repair: renderRepair(problem),
    };
  }

  const asOf =
    standIn?.staleSince &&
    describeMoment(Date.parse(standIn.staleSince), serverNow(), calendar.timeZone);
  const ownNote = drawing ? rangeNote(drawing, calendar.timeZone) : standIn?.widget.drawing?.note;
  return (
    <WidgetFrame
      id={widget.id}
      title={title}
      isBare={drawing && isBare(widget)}
      body={bodyOf()}
      source={standIn ?? state}
      mode="app"
      note={asOf ? `As of ${asOf}` : ownNote}
      isPartlyFiltered={(drawing ?? standIn?.widget.drawing)?.isPartlyFiltered}
      isPicturePending={widget.file_id !== null && !imageUrl}
      warning={
        drawing && datasetId ? (
          <Warnings {...drawing} />
        ) : (
          standIn && publishedWarning(standIn.widget)
        )
      }
      actions={
        <>
          {drawing?.doubt && !drawing.doubt.note && <DoubtDetails doubt={drawing.doubt} />}
          <WidgetAlerts widget={widget} title={title} />
          {renderActions(state, title)}
        </>
      }
    />
  );
});

function Progress({ datasetId }: { datasetId: string }): ReactNode {
  const listed = useAtomValue(datasetsAtom).get(datasetId)?.row_count ?? 0;
  const { status, progress } = useAtomValue(liveDatasetAtom(datasetId));
  const { loaded = 0, total = listed } = progress ?? {};
  const areRowsIn = status !== 'loading' && !progress;
  if (areRowsIn || total < WORTH_PROGRESS_ROWS) return null;
  const share = Math.min(loaded / total, 1);
  return (
    <>
      <ProgressBar label={`Loading ${formatCount(total, 'row')}`} value={share} />
      <p className="muted tabular">
        Loading rows… {formatNumber(share, { style: 'percent', decimals: 0 })}
      </p>
    </>
  );
}
