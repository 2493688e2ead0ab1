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
import { Review } from './review/review.ts';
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

export function queueReview(open: () => Review): void {
  store.set(waitingAtom, (waiting) => [...waiting, { id: newId(), open }]);
  if (!store.get(reviewAtom)) nextReview();
}

/** Closes the preview that is open, without ending its worker, and opens the next. */
export function nextReview(): void {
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
  for (const file of files.filter(isData)) {
    queueReview(() => new Review(file, landing, new ImportWorker(), openWorkspace));
  }
  void keepInLibrary(files.filter((file) => !isData(file)));
}

/** Opens the browser's file chooser. With a dataset, the files are offered as updates to it. */
export function pickFiles(datasetId?: string): void {
  if (datasetId) chooseFiles((files) => receiveFiles(files, { nearby: [], chosen: datasetId }));
  else chooseFiles();
}
