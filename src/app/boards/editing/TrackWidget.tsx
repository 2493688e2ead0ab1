import { useRef, useState, type ReactNode } from 'react';
import type { Widget } from '../../../model/board.ts';
import type { DateRange } from '../../../model/filter.ts';
import { measuresIn } from '../../../widgets/metrics/in-widgets.ts';
import { TrackDialog } from '../../metrics/TrackDialog.tsx';
import type { BoardEditor } from './board-editor.ts';
import { SaveAsMetric } from './SaveAsMetric.tsx';

interface TrackWidgetProps {
  editor: BoardEditor;
  widget: Widget;
  datasetId: string;
  /** The board's, if the widget follows it. */
  range?: DateRange;
  onClose: () => void;
}

/** Only a metric has a history, so a widget's own measure is first given a name. */
export function TrackWidget({ onClose, ...props }: TrackWidgetProps): ReactNode {
  const [first] = measuresIn(props.widget);
  const [metric, setMetric] = useState(first?.op === 'metric' ? first.id : undefined);
  const saved = useRef<string>(undefined);
  if (metric)
    return <TrackDialog datasetId={props.datasetId} metricId={metric} onClose={onClose} />;
  return (
    <SaveAsMetric
      {...props}
      place={0}
      description="What is tracked is a metric, so name this one first."
      onSaved={(id) => (saved.current = id)}
      onClose={() => (saved.current ? setMetric(saved.current) : onClose())}
    />
  );
}
