import { forNextFile } from '../../formats/options.ts';
import { takenOf } from '../../formats/taken.ts';
import type { Dataset } from '../../model/dataset.ts';
import { errorMessage } from '../../ui/error-message.ts';
import { showErrorToast } from '../../ui/toast.ts';
import { lastingOptions } from '../imports/choices.ts';
import { chosenPart, confinementOfFirst, spanOf } from '../imports/part-choices.ts';
import type { ReviewState } from '../imports/review/states.ts';
import { client } from '../state/client.ts';
import { store } from '../state/store.ts';
import type { PendingLink } from './sources.ts';

/** Whether a dataset would follow the link. A source's secrets do not move to another. */
export function wouldFollow({ source }: PendingLink, datasetId: string | undefined): boolean {
  return !source || source.dataset_id === datasetId;
}

/** Has a dataset follow the link that it was just imported from, read in the same way. `before` is absent if it is new. */
export async function followLink(
  link: PendingLink,
  { choices, table }: ReviewState,
  dataset: string,
  before: Dataset | undefined,
): Promise<void> {
  if (!table || !wouldFollow(link, dataset)) return;
  const { dateOrder, numberStyle } = table.detected;
  const source = {
    ...link.fields,
    id: link.source?.id,
    every_seconds: store.get(link.everyAtom),
    mode: before ? choices.mode : 'replace',
    part:
      (before ? chosenPart(choices, before) : confinementOfFirst(choices, table.columns).part) ??
      null,
    span: (before && spanOf(choices, before)?.id) ?? null,
    // It is the same file each time, so what this one's values settled holds when they no longer do.
    read: {
      dateOrder,
      numberStyle,
      ...forNextFile(lastingOptions(choices)),
      year: choices.options.year,
    },
    taken: {
      ...takenOf(table, link.fingerprint),
      blanked: table.columns.flatMap(({ misfits }) => misfits.examples.map(({ value }) => value)),
    },
  };
  await client.request('save_source', { dataset, source }).catch((error: unknown) => {
    showErrorToast('The data is in, but the link was not saved', {
      description: errorMessage(error),
    });
  });
}
