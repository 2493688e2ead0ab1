import { useAtomValue } from 'jotai';
import { useEffect, useRef, useState, type ReactNode, type RefObject } from 'react';
import { FORMATS } from '../../../formats/list.ts';
import { formatBytes, formatCount } from '../../../model/format.ts';
import { Button } from '../../../ui/Button.tsx';
import { Dialog } from '../../../ui/Dialog.tsx';
import { Notice } from '../../../ui/Notice.tsx';
import { ProgressBar } from '../../../ui/ProgressBar.tsx';
import { Spinner } from '../../../ui/Spinner.tsx';
import { Stack } from '../../../ui/Stack.tsx';
import { datasetsAtom } from '../../datasets/dataset-atoms.ts';
import { listTransfer, type Tracker } from '../../files/transfers.ts';
import { keepInLibrary, leaveReview, waitingAtom } from '../arrivals.ts';
import { FirstBoard } from '../board/FirstBoard.tsx';
import { FileViews } from '../reshape/FileViews.tsx';
import { Offers } from '../reshape/Offers.tsx';
import { importInOneGo } from '../reshape/one-go.ts';
import { SeveralFields } from '../reshape/SeveralFields.tsx';
import type { Review } from '../review/review.ts';
import { isBusy, type ReviewState } from '../review/states.ts';
import { ColumnTable } from './ColumnTable.tsx';
import { Destination } from './Destination.tsx';
import { obstacleTo } from './obstacles.ts';
import styles from './Preview.module.css';
import { ReadingNotices } from './ReadingNotices.tsx';
import { ReadingSettings } from './ReadingSettings.tsx';
import { UpdateSummary } from './UpdateSummary.tsx';

export function PreviewDialog({ review }: { review: Review }): ReactNode {
  const state = useAtomValue(review.stateAtom);
  const { table, fault, choices } = state;
  const error = state.error ?? state.importError;
  const dataset = useAtomValue(datasetsAtom).get(choices.datasetId ?? '');
  const waiting = useAtomValue(waitingAtom).reduce(
    (sum, { fileCount }) => sum + fileCount,
    choices.several.files ? 0 : review.files.length - 1,
  );
  const obstacle = obstacleTo(state, dataset);
  // A colleague's change must not take the button away from under a click.
  const isReady = (state.step === 'reviewed' || Boolean(state.isRechecking)) && !obstacle;
  const [isPressed, setIsPressed] = useState(false);
  const mainButton = useFocusWhenReady(isReady);
  useAnnouncement(review, state);
  useEffect(() => review.checkDataset(), [review, dataset]);

  function close(): void {
    review.worker.end();
    leaveReview(review);
  }
  function keepAsFile(): void {
    close();
    void keepInLibrary([review.file]);
  }
  async function submit(): Promise<void> {
    setIsPressed(true);
    if (!(await review.submit())) return setIsPressed(false);
    leaveReview(review);
    void importInOneGo(review);
  }

  const facts = [
    table && FORMATS[table.detected.format].label,
    table && formatCount(table.rowCount, 'row'),
    table && formatCount(table.columns.length, 'column'),
    formatBytes(review.sources.reduce((sum, { size }) => sum + size, 0)),
    waiting > 0 && `${formatCount(waiting, 'more file')} after this`,
  ];
  const footer = (
    <>
      {table && (
        <p className={styles.obstacle} role="status">
          {isBusy(state) ? <Spinner /> : obstacle}
        </p>
      )}
      {fault && !table && fault.code !== 'too-large' && (
        <Button variant="ghost" onClick={keepAsFile}>
          Keep in Files
        </Button>
      )}
      <Button onClick={close}>{waiting > 0 ? 'Skip' : 'Cancel'}</Button>
      {table && (
        <Button
          ref={mainButton}
          variant="primary"
          disabled={!isReady}
          busy={isPressed}
          onClick={() => void submit()}
        >
          Import
        </Button>
      )}
    </>
  );

  return (
    <Dialog
      sticky
      size={table ? 'wide' : 'md'}
      title={review.title}
      description={facts.filter(Boolean).join(' · ')}
      onClose={close}
      footer={footer}
    >
      <Stack gap={4}>
        {error && (
          <Notice tone="error" title="Nothing was stored">
            {error}
          </Notice>
        )}
        {fault && (
          <Notice tone="error" title={fault.problem}>
            {fault.advice}
          </Notice>
        )}
        {!table && isBusy(state) && (
          <ProgressBar
            label="Reading the file"
            value={state.progress < 1 ? state.progress : undefined}
          />
        )}
        {table && <Destination review={review} choices={choices} dataset={dataset} />}
        {table && <SeveralFields review={review} table={table} choices={choices} />}
        {table && !choices.datasetId && (
          <FirstBoard review={review} table={table} name={choices.name} />
        )}
        {table && <Offers review={review} table={table} choices={choices} />}
        {table && dataset && <UpdateSummary review={review} state={state} dataset={dataset} />}
        {table && <ReadingNotices review={review} table={table} choices={choices} />}
        {table && (
          <FileViews review={review} table={table} choices={choices}>
            <ColumnTable review={review} table={table} choices={choices} dataset={dataset} />
          </FileViews>
        )}
        {(table ?? fault?.option) && <ReadingSettings review={review} state={state} />}
      </Stack>
    </Dialog>
  );
}

/** The dialog opens with the focus on Cancel, its only button then. Enter should not do that. */
function useFocusWhenReady(isReady: boolean): RefObject<HTMLButtonElement | null> {
  const button = useRef<HTMLButtonElement>(null);
  useEffect(() => {
    const isOnCancel = document.activeElement === button.current?.previousElementSibling;
    if (isReady && isOnCancel) button.current?.focus();
  }, [isReady]);
  return button;
}

/** Lets teammates see that a file is on its way. */
function useAnnouncement({ file }: Review, { table, fault, progress }: ReviewState): void {
  const tracker = useRef<Tracker>(undefined);
  useEffect(() => {
    tracker.current = listTransfer(file.name, 'reading');
    return tracker.current.forget;
  }, [file]);

  const isRead = Boolean(table ?? fault);
  useEffect(() => {
    tracker.current?.report(
      isRead ? { phase: 'reviewing', progress: 0 } : { phase: 'reading', progress },
    );
  }, [isRead, progress]);
}
