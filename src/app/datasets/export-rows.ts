import { proxy, wrap } from 'comlink';
import { liveDataset } from '../../client/datasets/live-dataset.ts';
import { FORMATS } from '../../formats/list.ts';
import type { Dataset } from '../../model/dataset.ts';
import { formatNumber } from '../../model/format.ts';
import { newId } from '../../model/id.ts';
import { download } from '../../ui/download.ts';
import { errorMessage } from '../../ui/error-message.ts';
import { showErrorToast, showToast } from '../../ui/toast.ts';
import { client } from '../state/client.ts';
import type { ExportOrder, WriteExport } from './export.worker.ts';

/** Saves rows as a file. Its progress is a toast, so it carries on when the page is left. */
export async function exportRows(
  dataset: Pick<Dataset, 'id' | 'name'>,
  order: ExportOrder,
): Promise<void> {
  const id = newId();
  const fileName = dataset.name + FORMATS[order.format].extensions[0];
  const worker = new Worker(new URL('./export.worker.ts', import.meta.url), { type: 'module' });
  const finished = { id, action: undefined, description: undefined };
  let isWanted = true;

  function end(): void {
    isWanted = false;
    worker.terminate();
  }

  function showProgress(share: number): void {
    const description = formatNumber(share, { style: 'percent', decimals: 0 });
    const action = { label: 'Cancel', onClick: end };
    if (isWanted) showToast(`Exporting ${fileName}…`, { id, description, action });
  }

  function fail(error: unknown): void {
    end();
    showErrorToast('Nothing was exported', { ...finished, description: errorMessage(error) });
  }

  worker.addEventListener('error', () => fail('The export could not start. Try again.'));
  try {
    showProgress(0);
    const snapshot = await liveDataset(client, dataset.id).shownSnapshot();
    const job = { ...order, name: dataset.name, snapshot, clock: client.readClock() };
    download(await wrap<WriteExport>(worker)(job, proxy(showProgress)), fileName);
    end();
    showToast(`Exported ${fileName}`, finished);
  } catch (error) {
    fail(error);
  }
}
