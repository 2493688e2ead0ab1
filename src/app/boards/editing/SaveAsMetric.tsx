import { useState, type ReactNode } from 'react';
import type { Widget } from '../../../model/board.ts';
import type { DateRange } from '../../../model/filter.ts';
import { MetricDialog } from '../../metrics/MetricDialog.tsx';
import { metricFromWidget } from '../../metrics/from-widget.ts';
import { client } from '../../state/client.ts';
import type { BoardEditor } from './board-editor.ts';
import { configureWidget } from './widget-edits.ts';

interface SaveAsMetricProps {
  editor: BoardEditor;
  widget: Widget;
  datasetId: string;
  /** Of the measure, among the widget's. */
  place: number;
  description?: string;
  /** The metric's, unless the widget has one of its own. */
  range?: DateRange;
  onSaved?: (metric: string) => void;
  onClose: () => void;
}

/** Names one of a widget's measures, and has the widget show the metric in its place. */
export function SaveAsMetric({
  editor,
  widget,
  datasetId,
  place,
  description,
  range,
  onSaved,
  onClose,
}: SaveAsMetricProps): ReactNode {
  const [{ draft, patchFor }] = useState(() =>
    metricFromWidget(widget, place, client.calendar.peek()),
  );

  function adopt(id: string): void {
    const present = editor.widgets.get(widget.id);
    const config = present?.dataset_id === datasetId ? patchFor(present, id) : undefined;
    if (present && config) configureWidget(editor, present, { config });
    onSaved?.(id);
  }

  return (
    <MetricDialog
      datasetId={datasetId}
      draft={{ ...draft, range: draft.range ?? range }}
      description={description}
      onSaved={adopt}
      onClose={onClose}
    />
  );
}
