import { dequal } from 'dequal';
import { useCallback, useMemo } from 'react';
import { navigate, useLocationProperty } from 'wouter/use-browser-location';
import { defaultViewOf } from '../../../client/boards/narrowing.ts';
import { boardViewSchema, type Board, type BoardView, type Widget } from '../../../model/board.ts';
import type { Filter } from '../../../model/filter.ts';
import { addressPart, fromAddress } from '../../long-address.ts';

const PARAMETER = 'view';

export interface Exploration {
  view: BoardView;
  /** Whether the view differs from the board's default. */
  isPersonal: boolean;
  /** Whether the address holds a view that cannot be read. */
  isUnreadable: boolean;
  /** Without a view, goes back to the default. */
  setView: (view?: BoardView) => void;
  /** Narrows the other widgets to one mark of this one, or stops if they are so already. */
  pick: (widget: Widget, filter: Filter) => void;
}

function parseView(text: string | null): BoardView | undefined {
  try {
    return boardViewSchema.parse(JSON.parse(text ?? ''));
  } catch {
    return undefined;
  }
}

/** A person's filters live in the address, so they can be shared and disturb nobody. */
export function useBoardView({ default_view }: Board): Exploration {
  const inAddress = useLocationProperty(() => fromAddress(PARAMETER));
  const own = useMemo(() => parseView(inAddress), [inAddress]);
  const standard = useMemo(() => defaultViewOf({ default_view }), [default_view]);
  const view = own ?? standard;

  const show = useCallback(
    (next: BoardView | undefined, replace: boolean) => {
      const text = JSON.stringify(next ?? standard);
      const part = dequal(parseView(text), standard) ? '' : addressPart(PARAMETER, text);
      navigate(location.pathname + part, { replace });
    },
    [standard],
  );

  const pick = useCallback(
    ({ id, dataset_id: dataset }: Widget, filter: Filter) => {
      const earlier = view.filters.find(({ widget }) => widget === id);
      const filters = view.filters.filter((it) => it !== earlier);
      if (dataset && !dequal(earlier?.filter, filter)) {
        filters.push({ dataset, filter, widget: id });
      }
      // A step in the browser's history, so that Back takes a click back.
      show({ ...view, filters }, false);
    },
    [view, show],
  );

  return {
    view,
    isPersonal: !dequal(view, standard),
    isUnreadable: inAddress !== null && !own,
    setView: (next) => show(next, true),
    pick,
  };
}
