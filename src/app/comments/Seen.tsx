import { computed } from '@preact/signals-core';
import { useAtomValue } from 'jotai';
import { useMemo, type ReactNode } from 'react';
import { LiveBoard } from '../../client/boards/live-board.ts';
import { newsOf, viewSeen } from '../../client/boards/sight.ts';
import type { WidgetState } from '../../client/boards/widget-state.ts';
import type { BoardView } from '../../model/board.ts';
import type { Sight } from '../../model/comment.ts';
import { withInferredTypes } from '../../model/formula/check.ts';
import { describeFilter, describeRange } from '../../widgets/labels/describe-filter.ts';
import { useBoard } from '../boards/board-context.ts';
import { datasetsAtom } from '../datasets/dataset-atoms.ts';
import { atomOf, calendarAtom } from '../state/atoms.ts';
import { client } from '../state/client.ts';
import styles from './comments.module.css';

/** What a comment is about: the widget, the mark, the value and the filters. */
export function SightText({ seen, widget }: { seen: Sight; widget?: string | null }): ReactNode {
  const { subject, mark, value } = seen;
  const datasets = useAtomValue(datasetsAtom);
  const { timeZone } = useAtomValue(calendarAtom);
  const { range, filters } = viewSeen(seen, client.readClock());
  const narrowing = filters
    .filter((it) => !widget || it.widget !== widget)
    .map(({ dataset, filter }) =>
      describeFilter(filter, withInferredTypes(datasets.get(dataset)?.columns ?? []), timeZone),
    );
  const scope = [range && describeRange(range, timeZone), ...narrowing].filter(Boolean).join(' · ');
  return (
    <>
      <span>
        {[subject ?? 'The board', mark?.label].filter(Boolean).join(' · ')}{' '}
        {value && <b>{value}</b>}
      </span>
      {scope && <span className="muted">{scope}</span>}
    </>
  );
}

interface SeenProps {
  seen: Sight;
  widget: string | null;
  onReturn: (view: BoardView, widget: string | null) => void;
}

export function Seen({ seen, widget, onReturn }: SeenProps): ReactNode {
  const { board } = useBoard();
  const isThere = useAtomValue(atomOf(board.widgets)).some(({ id }) => id === widget);
  return (
    <button
      type="button"
      className={styles.seen}
      title="Return to this view"
      onClick={() => onReturn(viewSeen(seen, client.readClock()), widget)}
    >
      <SightText seen={seen} widget={widget} />
      {widget && !isThere && <span className="muted">This widget has been deleted.</span>}
      {widget && isThere && seen.value && <Since seen={seen} widget={widget} />}
    </button>
  );
}

/** Asks the widget's question again under the author's view. */
function Since({ seen, widget }: { seen: Sight; widget: string }): ReactNode {
  const { boardId } = useBoard();
  const asked = JSON.stringify([seen, viewSeen(seen, client.readClock())]);
  const news = useMemo(() => {
    const [sight, view] = JSON.parse(asked) as [Sight, BoardView];
    const { state } = new LiveBoard(client, boardId, () => view).widget(widget);
    return computed(() => newsIn(sight, state.value));
  }, [boardId, widget, asked]);
  const text = useAtomValue(atomOf(news));
  return text && <span className={styles.since}>{text}</span>;
}

function newsIn(seen: Sight, state: WidgetState): string | undefined {
  if (state.status === 'loading') return undefined;
  if (state.status === 'problem') return 'The widget cannot show it now.';
  return newsOf(seen, state, client.calendar.value);
}
