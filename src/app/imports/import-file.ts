import { dequal } from 'dequal';
import { forNextFile } from '../../formats/options.ts';
import type { TableColumn } from '../../formats/index.ts';
import type { Column, ColumnDraft } from '../../model/column.ts';
import type { ColumnChange, Dataset } from '../../model/dataset.ts';
import type { Batch, ImportMode } from '../../model/import.ts';
import type { Row } from '../../model/row.ts';
import { errorMessage } from '../../ui/error-message.ts';
import { showErrorToast, showToast } from '../../ui/toast.ts';
import { planBoard } from '../../widgets/starter/plan.ts';
import { starterWidgets } from '../../widgets/starter/starter-board.ts';
import { workspaceIdAtom } from '../accounts/workspace-atoms.ts';
import { createBoard } from '../boards/board-actions.ts';
import { track, type Tracker } from '../files/transfers.ts';
import { uploadFiles } from '../files/upload.ts';
import { describeParts } from '../parts/reach.ts';
import { followLink } from '../sources/follow-link.ts';
import { store } from '../state/store.ts';
import { queueReview } from './arrivals.ts';
import { wishesByRealIds } from './board/wishes.ts';
import { cacheSentRows } from './cache-sent-rows.ts';
import {
  columnNamed,
  isPresentKey,
  keyOf,
  lastingOptions,
  missingColumns,
  type Settings,
} from './choices.ts';
import { confinementOfFirst, confinementOfUpdate } from './part-choices.ts';
import { lastingSeveral } from './reshape/several.ts';
import { askToRestore } from './restore/restore.ts';
import type { Review } from './review/review.ts';
import {
  describeCounts,
  importNewDataset,
  leadToBoard,
  leadToDataset,
  onDataset,
  runPlan,
  type Imported,
} from './run.ts';

function draftOf({ name, type, format }: TableColumn): ColumnDraft {
  return { name, type, format };
}

function fileColumns(review: Review): TableColumn[] {
  return review.state.table?.columns ?? [];
}

function idsIn(columns: Column[], review: Review): string[] {
  return fileColumns(review).map(({ name }) => {
    const id = columns.find((column) => column.name === name)?.id;
    if (!id) throw new Error(`The column “${name}” was changed while the file was in preview.`);
    return id;
  });
}

function batchesFrom(
  review: Review,
  mode: ImportMode,
): (columns: Column[]) => AsyncGenerator<Batch> {
  return async function* (columns) {
    await review.worker.ask((host) => host.startFileBatches(idsIn(columns, review), mode));
    yield* review.worker.batches();
  };
}

function create(review: Review, workspace: string, tracker: Tracker): Promise<Imported> {
  const { choices } = review.state;
  const { name } = choices;
  const columns = fileColumns(review);
  // A new dataset numbers its columns in order.
  const matches = columns.map(({ source }, index) => ({ source, column: `c${index + 1}` }));
  const settings: Settings = {
    options: forNextFile(choices.options),
    several: lastingSeveral(choices.several),
    matches,
  };
  const { part_column, part } = confinementOfFirst(choices, columns);
  const filled: ColumnDraft[] = part_column && part ? [{ name: part_column, type: 'text' }] : [];
  const drafts = [...columns.map(draftOf), ...filled];
  return importNewDataset(
    { workspace, name, columns: drafts, source: review.title, settings, part_column, part },
    async function* (planned) {
      const ids = idsIn(planned, review);
      // The database fills in the part, so the rows as sent are no copy of the dataset.
      await review.worker.ask((host) =>
        part ? host.startFileBatches(ids, 'append') : host.startFirstBatches(ids, planned),
      );
      yield* review.worker.batches();
    },
    tracker,
  );
}

async function update(review: Review, dataset: Dataset, tracker: Tracker): Promise<Imported> {
  const { choices, comparison } = review.state;
  const { mode, removed } = choices;
  const file = fileColumns(review);
  const columns: ColumnChange[] = [
    ...file.filter(({ name }) => !columnNamed(dataset, name)).map(draftOf),
    ...missingColumns(dataset, file)
      .filter(({ id }) => removed.includes(id))
      .map(({ id }) => ({ id, removed: true as const })),
  ];
  const matches = file.flatMap(({ source, name }) => {
    const column = columnNamed(dataset, name)?.id;
    return column ? [{ source, column }] : [];
  });
  const settings: Settings = {
    options: forNextFile(lastingOptions(choices)),
    several: lastingSeveral(choices.several),
    matches,
    mode,
    span: choices.span,
  };
  const plan = {
    dataset: dataset.id,
    mode,
    source: review.title,
    columns,
    settings,
    key_columns: keyOf(choices, dataset).map(({ name }) => name),
    shown: comparison?.shown,
    ...confinementOfUpdate(choices, dataset),
  };
  return runPlan(plan, batchesFrom(review, mode), tracker);
}

async function addStarterBoard(review: Review, workspace: string, done: Imported): Promise<string> {
  const ids = idsIn(done.columns, review);
  const read = await review.worker.ask((host) => host.sample(ids));
  const wishes = wishesByRealIds(store.get(review.boardAtom).wishes, fileColumns(review), ids);
  const { choices } = review.state;
  const { name } = choices;
  const { columns } = done;
  const { part_column, part } = confinementOfFirst(choices, fileColumns(review));
  const partColumn = columns.find((it) => it.name === part_column)?.id;
  // The file has nothing of a part that the database filled in.
  const filled = partColumn && part ? { [partColumn]: part } : {};
  const sample = read.map(([id, cells]): Row => [id, { ...cells, ...filled }]);
  const widgets = starterWidgets(planBoard({ name, columns, sample, partColumn }, wishes));
  return createBoard(workspace, name, onDataset(widgets, done.datasetId));
}

/** Carries out a submitted file, and says whether it went in. If that fails its preview comes back. */
export async function importFile(review: Review, startedAt: string): Promise<boolean> {
  const { dataset } = review;
  const { link } = review.landing;
  const workspace = store.get(workspaceIdAtom);

  let done: Imported | undefined;
  try {
    done = await track(review.title, 'writing', (tracker) =>
      dataset ? update(review, dataset, tracker) : create(review, workspace, tracker),
    );
  } catch (error) {
    review.send({ type: 'importFailed', error: errorMessage(error) });
    queueReview(() => review);
    return false;
  }

  try {
    if (!done) return false;
    const { importId, counts } = done;
    if (link) await followLink(link, review.state, done.datasetId, dataset);
    if (dataset) {
      const parts = review.state.comparison?.diff.reach.parts ?? [];
      const isChange =
        counts.added + counts.changed + counts.removed > 0 ||
        !dequal(done.columns, dataset.columns) ||
        !isPresentKey(keyOf(review.state.choices, dataset), dataset);
      showToast(
        `Updated ${parts.length > 0 ? `${describeParts(parts)} in ` : ''}“${dataset.name}”`,
        {
          description: describeCounts(counts),
          action: isChange
            ? { label: 'Undo', onClick: () => void askToRestore(dataset, importId) }
            : undefined,
        },
      );
    } else {
      const { isWanted } = store.get(review.boardAtom);
      const boardId = isWanted ? await addStarterBoard(review, workspace, done) : undefined;
      await cacheSentRows(review.worker, done);
      const { name } = review.state.choices;
      if (boardId) leadToBoard(boardId, name, startedAt);
      else leadToDataset(done.datasetId, name, startedAt);
    }
  } catch (error) {
    showErrorToast('The data is in, but its board was not made', {
      description: errorMessage(error),
    });
  } finally {
    review.worker.end();
    // A workbook is kept once, with the first of its sheets.
    if (done && !link && review.landing.follows?.sheet === undefined)
      void uploadFiles(review.sources, { workspace, importId: done.importId });
  }
  return true;
}
