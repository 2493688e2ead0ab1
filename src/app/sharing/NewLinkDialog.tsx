import { useAtomValue } from 'jotai';
import { useMemo, useState, type ReactNode } from 'react';
import { datasetsOf } from '../../client/boards/narrowing.ts';
import { widgetTitle } from '../../client/boards/widget-title.ts';
import { boardResults, type BoardResults } from '../../client/publishing/board-results.ts';
import { MAX_TITLE_LENGTH, type Board, type BoardView, type Widget } from '../../model/board.ts';
import { readMetrics } from '../../model/metric.ts';
import type { PublishedWidget } from '../../model/publication.ts';
import { MAX_SHARED_PICTURE_BYTES } from '../../model/share.ts';
import { Checkbox } from '../../ui/Checkbox.tsx';
import { Field, FieldGroup } from '../../ui/Field.tsx';
import { FormDialog } from '../../ui/FormDialog.tsx';
import { Notice } from '../../ui/Notice.tsx';
import { Select } from '../../ui/Select.tsx';
import { Spinner } from '../../ui/Spinner.tsx';
import { Row, Stack } from '../../ui/Stack.tsx';
import { TextInput } from '../../ui/TextInput.tsx';
import { useNow } from '../../ui/use-now.ts';
import { DateRangePicker } from '../../widgets/controls/DateRangePicker.tsx';
import { useBoard } from '../boards/board-context.ts';
import { Chips } from '../boards/exploring/FilterBar.tsx';
import { FilterPopover } from '../boards/exploring/FilterPopover.tsx';
import { resolveLayout } from '../boards/layout.ts';
import { datasetsAtom } from '../datasets/dataset-atoms.ts';
import { filesAtom } from '../files/library-atoms.ts';
import { useFileUrl } from '../files/use-file-url.ts';
import { LinkView } from '../published/LinkView.tsx';
import { atomOf, boardStreamAtom, calendarAtom } from '../state/atoms.ts';
import { client } from '../state/client.ts';
import styles from './sharing.module.css';

const DAY_MS = 86_400_000;
const LIFETIMES = [
  { value: '', label: 'Never' },
  { value: '1', label: 'After 1 day' },
  { value: '7', label: 'After 7 days' },
  { value: '30', label: 'After 30 days' },
  { value: '90', label: 'After 90 days' },
];
const NO_WIDGETS = new Map<string, Widget>();

interface NewLinkDialogProps {
  board: Board;
  onCreated: () => Promise<unknown>;
  onClose: () => void;
}

export function NewLinkDialog({ board, onCreated, onClose }: NewLinkDialogProps): ReactNode {
  const onShow = useBoard().board.view;
  const widgets = useAtomValue(boardStreamAtom(board.id)).entities?.widgets ?? NO_WIDGETS;
  const datasets = useAtomValue(datasetsAtom);
  const { timeZone } = useAtomValue(calendarAtom);
  const [name, setName] = useState(board.name);
  const [view, setView] = useState<BoardView>(() => onShow.peek());
  const [widget, setWidget] = useState('');
  const [days, setDays] = useState('');
  const [frozen, setFrozen] = useState(false);
  const [embed, setEmbed] = useState(false);
  const now = useNow(10_000);

  const preview = useMemo(
    () => boardResults(client, board.id, { kind: 'share', view, widget: widget || null }),
    [board.id, view, widget],
  );
  const results = useAtomValue(atomOf(preview));
  const subjects = resolveLayout(widgets.values()).map((it) => ({
    value: it.id,
    label: widgetTitle(
      it,
      datasets.get(it.dataset_id ?? '')?.columns,
      readMetrics(datasets.get(it.dataset_id ?? '')?.metrics),
    ),
  }));

  async function create(signal: AbortSignal): Promise<void> {
    const expires_at = days
      ? new Date(client.host.now() + Number(days) * DAY_MS).toISOString()
      : null;
    const link = { board: board.id, name, view, widget: widget || null, expires_at, frozen, embed };
    await client.request('create_share', link, { signal });
    await onCreated();
  }

  const frozen_at = frozen ? new Date(now).toISOString() : null;
  return (
    <FormDialog
      size="wide"
      title="New link"
      submitLabel="Create link"
      onSubmit={create}
      onClose={onClose}
    >
      <div className={styles.maker}>
        <Stack gap={4}>
          <Field label="Name" hint="Visitors see it as the page’s title.">
            <TextInput
              value={name}
              maxLength={MAX_TITLE_LENGTH}
              onChange={(event) => setName(event.target.value)}
            />
          </Field>
          <Field label="Shows">
            <Select
              value={widget}
              placeholder="A widget that was deleted"
              options={[{ value: '', label: 'The whole board' }, ...subjects]}
              onChange={setWidget}
            />
          </Field>
          <FieldGroup
            label="Fixed filters"
            hint="They add to the board’s own. Visitors cannot change them, and are told only the dates."
          >
            <Row wrap>
              <DateRangePicker
                size="sm"
                noneLabel="The board’s dates"
                timeZone={timeZone}
                value={view.range}
                onChange={(range) => setView({ ...view, range })}
              />
              <FilterPopover datasetIds={datasetsOf(widgets)} view={view} onChange={setView} />
              <Chips view={view} onChange={setView} />
            </Row>
          </FieldGroup>
          <Field label="Expires">
            <Select value={days} options={LIFETIMES} onChange={setDays} />
          </Field>
          <Stack gap={2}>
            <Checkbox
              label="Freeze the numbers as they are now"
              checked={frozen}
              onChange={setFrozen}
            />
            <Checkbox label="For embedding in another site" checked={embed} onChange={setEmbed} />
          </Stack>
          <RowsWarning results={results} />
        </Stack>
        {/* A region that scrolls must take the keyboard. */}
        {/* oxlint-disable-next-line jsx-a11y/no-noninteractive-tabindex */}
        <section aria-label="What visitors see" tabIndex={0} className={styles.preview}>
          {results ? (
            <LinkView
              link={{ name: name.trim() || board.name, is_embed: embed, frozen_at }}
              board={results}
              now={now}
              usePicture={usePreviewPicture}
            />
          ) : (
            <p className={styles.waiting}>
              <Spinner /> The preview shows once the board’s rows have loaded.
            </p>
          )}
        </section>
      </div>
    </FormDialog>
  );
}

function usePreviewPicture({ picture = '' }: PublishedWidget): string | undefined {
  const file = useAtomValue(filesAtom).get(picture);
  const url = useFileUrl(file?.storage_key);
  return file && file.size > MAX_SHARED_PICTURE_BYTES ? 'data:,' : url;
}

function RowsWarning({ results }: { results: BoardResults | undefined }): ReactNode {
  if (!results)
    return <p className="muted">Checking whether visitors would see individual rows…</p>;
  if (results.withRows.length === 0) return null;
  const titles = new Intl.ListFormat('en').format(results.withRows.map((title) => `“${title}”`));
  return (
    <Notice tone="warning" title="Visitors will see individual rows">
      They are in {titles}.
    </Notice>
  );
}
