import type { ReadOptions } from '../../../formats/options.ts';
import { showToast } from '../../../ui/toast.ts';
import { workspaceIdAtom } from '../../accounts/workspace-atoms.ts';
import { store } from '../../state/store.ts';
import { openReview, queueReview } from '../arrivals.ts';
import { importFile } from '../import-file.ts';
import { obstacleTo } from '../preview/obstacles.ts';
import type { Review } from '../review/review.ts';
import { separateSheets, visibleSheets } from './several.ts';

/** The sheets and files that are to follow a review's own, each to a dataset of its own. */
function followers({ state, file, files }: Review): { file: File; options: ReadOptions }[] {
  const { several, options } = state.choices;
  const { dateOrder, numberStyle, timeZone } = options;
  const shared = {
    ...(dateOrder && { dateOrder }),
    ...(numberStyle && { numberStyle }),
    ...(timeZone && { timeZone }),
  };
  const sheets = state.table ? separateSheets(several, state.table.detected) : [];
  const others = several.files === 'separate' ? files.slice(1) : [];
  return [
    ...sheets.map((sheet) => ({ file, options: { ...shared, sheet } })),
    ...others.map((other) => ({
      file: other,
      options: { ...shared, ...(options.sheets && { sheets: 'all' as const }) },
    })),
  ];
}

/** Whether it makes a new dataset with nothing left to ask, such as which sheet is meant. */
function needsNobody({ state, dataset }: Review): boolean {
  if (state.step !== 'reviewed' || dataset || obstacleTo(state, undefined)) return false;
  const { sheet, sheets } = state.choices.options;
  return (sheet ?? sheets) !== undefined || visibleSheets(state.table.detected).length < 2;
}

/** Imports a submitted file and then its followers, but previews any that a person should see. */
export async function importInOneGo(first: Review): Promise<void> {
  const workspace = store.get(workspaceIdAtom);
  const startedAt = location.pathname;
  const { isWanted } = store.get(first.boardAtom);
  const rest = followers(first);
  if (!(await importFile(first, startedAt))) return;

  for (const { file, options } of rest) {
    const review = openReview([file], { nearby: [], follows: options, link: first.landing.link });
    store.set(review.boardAtom, { isWanted, wishes: {} });
    await review.rested();
    const { state } = review;
    const name = options.sheet ?? file.name;
    if (store.get(workspaceIdAtom) !== workspace) {
      review.worker.end();
      showToast(`Stopped before “${name}”, since you left the workspace`);
      return;
    }
    if (state.fault?.code === 'empty' || state.table?.rowCount === 0) {
      review.worker.end();
      showToast(`Left out “${name}”, which has no rows`);
    } else if (needsNobody(review) && (await review.submit())) {
      await importFile(review, startedAt);
    } else {
      queueReview(() => review);
    }
  }
}
