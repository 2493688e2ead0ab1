import { memo, type ReactNode } from 'react';
import type { Calendar } from '../../model/calendar.ts';
import type { PublishedWidget } from '../../model/publication.ts';
import type { ViewProps } from '../../widgets/contract.ts';
import { readConfig } from '../../widgets/read-config.ts';
import {
  DoubtBadge,
  LateBadge,
  WidgetFrame,
  type WidgetBody,
} from '../boards/host/WidgetFrame.tsx';

/** Gives the address of a widget's picture; nothing while it loads or if it has none. */
export type UsePicture = (widget: PublishedWidget) => string | undefined;

interface PublishedWidgetViewProps {
  widget: PublishedWidget;
  calendar: Calendar;
  mode: ViewProps['mode'];
  usePicture: UsePicture;
  className?: string;
}

export const PublishedWidgetView = memo(function PublishedWidgetView({
  widget,
  calendar,
  mode,
  usePicture,
  className,
}: PublishedWidgetViewProps): ReactNode {
  const imageUrl = usePicture(widget);
  // A wall has one banner for each late feed.
  const isOnWall = mode === 'wall';
  return (
    <WidgetFrame
      {...widget}
      body={publishedBody(widget, calendar, { imageUrl })}
      source={widget}
      mode={mode}
      note={widget.drawing?.note}
      isPartlyFiltered={widget.drawing?.isPartlyFiltered}
      isPicturePending={widget.picture !== undefined && !imageUrl}
      isLate={isOnWall && widget.late !== undefined}
      warning={publishedWarning(isOnWall ? { ...widget, late: undefined } : widget)}
      className={className}
    />
  );
});

export function publishedWarning({ late, drawing }: PublishedWidget): ReactNode {
  if (!late && !drawing?.doubt) return undefined;
  return (
    <>
      {drawing?.doubt && <DoubtBadge>{drawing.doubt}</DoubtBadge>}
      {late && <LateBadge {...late} />}
    </>
  );
}

/** Its settings are read like stored ones, since another release may have published them. */
export function publishedBody(
  { drawing, problem: message = '' }: PublishedWidget,
  calendar: Calendar,
  more: Partial<ViewProps>,
): WidgetBody {
  if (!drawing) return { status: 'problem', message };
  const { widget, problem } = readConfig(drawing);
  if (problem) return { status: 'problem', message: problem.message };
  const { columns, results, boardRange, selected } = drawing;
  return {
    status: 'ready',
    kind: widget.kind,
    config: widget.config,
    columns,
    results,
    boardRange,
    selected,
    calendar,
    ...more,
  };
}
