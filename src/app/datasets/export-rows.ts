import { FORMATS } from '../../formats/list.ts';
import type { Dataset } from '../../model/dataset.ts';
import { formatNumber } from '../../model/format.ts';
import { newId } from '../../model/id.ts';
import { download } from '../../ui/download.ts';
import { errorMessage } from '../../ui/error-message.ts';
import { showErrorToast, showToast } from '../../ui/toast.ts';
import type { ExportOrder } from '../live/dataset-export.ts';
import { withDataset } from '../live/datasets.ts';

/** Saves rows as a file. Its progress is a toast, so it carries on when the page is left. */
export async function exportRows(
  dataset: Pick<Dataset, 'id' | 'name'>,
  order: ExportOrder,
): Promise<void> {
  const id = newId();
  const fileName = dataset.name + FORMATS[order.format].extensions[0];
  let isWanted = true;
  const action = { label: 'Cancel', onClick: () => (isWanted = false) };
  const finished = { id, action: undefined, description: undefined };

  function onProgress(share: number): boolean {
    const description = formatNumber(share, { style: 'percent', decimals: 0 });
    if (isWanted) showToast(`Exporting ${fileName}…`, { id, description, action });
    return isWanted;
  }

  try {
    onProgress(0);
    const blob = await withDataset(dataset.id, (open) => open.exportRows(order, onProgress));
    if (!blob || !isWanted) return;
    download(blob, fileName);
    showToast(`Exported ${fileName}`, finished);
  } catch (error) {
    showErrorToast('Nothing was exported', { ...finished, description: errorMessage(error) });
  }
}
