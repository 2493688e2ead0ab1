import type { Activity, Board, Widget } from '../../model/board.ts';
import { entityStream } from '../live/entity-stream.ts';

export interface BoardViews {
  boards: Board;
  widgets: Widget;
  board_activity: Activity;
}

/** A deleted board's stream lives on with no board in it, since the board may be restored. */
export const boardStreamAtom = entityStream<BoardViews>({
  boards: 'id',
  widgets: 'board_id',
  board_activity: 'board_id',
});
