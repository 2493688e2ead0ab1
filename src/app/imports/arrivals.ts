import { atom } from 'jotai';
import { FORMATS } from '../../formats/list.ts';
import { newId } from '../../model/id.ts';
import { showErrorToast, showToast } from '../../ui/toast.ts';
import { canEditAtom } from '../accounts/workspace-atoms.ts';
import { datasetsAtom } from '../datasets/dataset-atoms.ts';
import { chooseFiles } from '../files/file-input.ts';
import { describeFiles, uploadFiles } from '../files/upload.ts';
import { client } from '../state/client.ts';
import { store } from '../state/store.ts';
import { importsAtom } from './import-atoms.ts';
import { Review, type Files } from './review/review.ts';
import type { Landing } from './review/states.ts';
import type { ReviewWorkspace } from './review/work.ts';
import { sendRowsToCompare } from './stored-rows.ts';
import { ImportWorker } from './worker/import-worker.ts';

/** These cannot be read, but they were meant as data, so they are told why. */
const OTHER_SPREADSHEETS = ['.xls', '.xlsb', '.ods', '.numbers'];
const DATA_EXTENSIONS = [
  ...Object.values(FORMATS).flatMap(({ extensions }) => extensions),
  ...OTHER_SPREADSHEETS,
  '.dat',
  '.psv',
];

const openWorkspace: ReviewWorkspace = {
  datasets: () => store.get(datasetsAtom),
  imports: () => [...store.get(importsAtom).values()],
  timeZone: () => client.calendar.peek().timeZone,
  sendRows: sendRowsToCompare,
};

interface Waiting {
  id: string;
  /** Starts the file's worker. Put off until its turn, so that only one file is read at a time. */
  open: () => Review;
  fileCount: number;
}

export const reviewAtom = atom<{ id: string; review: Review } | undefined>(undefined);
export const waitingAtom = atom<Waiting[]>([]);

export function isDataFile({ name }: { name: string }): boolean {
  const extension = /\.[a-z]\w*$/.exec(name.toLowerCase())?.[0];
  return extension === undefined || DATA_EXTENSIONS.includes(extension);
}

export function mayAddFiles(): boolean {
  if (store.get(canEditAtom)) return true;
  showErrorToast('Viewers cannot add files. Ask an owner to make you an editor.');
  return false;
}

export function openReview(files: Files, landing: Landing): Review {
  return new Review(files, landing, new ImportWorker(), openWorkspace);
}

export function queueReview(open: () => Review, fileCount = 1): void {
  store.set(waitingAtom, (waiting) => [...waiting, { id: newId(), open, fileCount }]);
  if (!store.get(reviewAtom)) nextReview();
}

/** The first is previewed, where the person can choose to take the others along. */
function queueFiles([first, ...others]: File[], landing: Landing): void {
  if (first) queueReview(() => openReview([first, ...others], landing), others.length + 1);
}

/** Moves on from a preview, first to the files that came with its own and are not taken along. */
export function leaveReview(review: Review): void {
  const later = store.get(waitingAtom);
  store.set(waitingAtom, []);
  queueFiles(review.releaseOthers(), review.landing);
  store.set(waitingAtom, (first) => [...first, ...later]);
  nextReview();
}

/** Closes the preview that is open, without ending its worker, and opens the next. */
function nextReview(): void {
  const [next, ...rest] = store.get(waitingAtom);
  store.set(waitingAtom, rest);
  store.set(reviewAtom, next && { id: next.id, review: next.open() });
}

export function dropReviews(): void {
  store.get(reviewAtom)?.review.worker.end();
  store.set(waitingAtom, []);
  nextReview();
}

export async function keepInLibrary(files: File[]): Promise<void> {
  const ids = await uploadFiles(files);
  if (ids.length === files.length && ids.length > 0) {
    showToast(`Added ${describeFiles(files)} to Files`);
  }
}

/** Previews the files that hold data, and puts the others in the library. */
export function receiveFiles(files: File[], landing: Landing): void {
  if (!mayAddFiles()) return;
  const isData = (file: File): boolean => landing.chosen !== undefined || isDataFile(file);
  queueFiles(files.filter(isData), landing);
  void keepInLibrary(files.filter((file) => !isData(file)));
}

/** Opens the browser's file chooser. With a dataset, the files are offered as updates to it. */
export function pickFiles(datasetId?: string): void {
  if (datasetId) chooseFiles((files) => receiveFiles(files, { nearby: [], chosen: datasetId }));
  else chooseFiles();
}
