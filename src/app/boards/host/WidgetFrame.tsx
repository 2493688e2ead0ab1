import clsx from 'clsx';
import { ClockAlert, FunnelX, Settings2, TriangleAlert } from 'lucide-react';
import { Suspense, useEffect, type ReactNode } from 'react';
import type { PublishedWidget } from '../../../model/publication.ts';
import { Badge } from '../../../ui/Badge.tsx';
import { Button } from '../../../ui/Button.tsx';
import { EmptyState } from '../../../ui/EmptyState.tsx';
import { ErrorBoundary } from '../../../ui/ErrorBoundary.tsx';
import { Skeleton } from '../../../ui/Skeleton.tsx';
import type { ViewProps } from '../../../widgets/contract.ts';
import { SPECS, type WidgetKind } from '../../../widgets/specs.ts';
import { WidgetView } from '../../../widgets/views.ts';
import styles from './WidgetFrame.module.css';

const WALL_RETRY_MS = 10_000;
const NOT_FILTERED = 'Some of the board’s filters do not apply: this dataset lacks their columns.';

export type WidgetBody =
  | { status: 'loading'; progress?: ReactNode }
  | { status: 'problem'; message: string; isUnfinished?: boolean; repair?: ReactNode }
  | ({ status: 'ready'; kind: WidgetKind } & Omit<ViewProps, 'mode'>);

interface WidgetFrameProps extends Pick<PublishedWidget, 'id' | 'title' | 'isBare'> {
  body: WidgetBody;
  /** What was drawn. A view that has crashed is tried again when this changes. */
  source: unknown;
  mode: ViewProps['mode'];
  /** Beside the title. */
  note?: string;
  isPartlyFiltered?: boolean;
  /** Marks it quietly, where something else says what is late. */
  isLate?: boolean;
  isPicturePending?: boolean;
  actions?: ReactNode;
  /** Below the view, for whatever makes its numbers doubtful. */
  warning?: ReactNode;
  className?: string;
}

/**
 * A widget with its title, wherever its results come from. It fills its parent, scales with its
 * font size, and is `aria-busy` until it has something to show.
 */
export function WidgetFrame(props: WidgetFrameProps): ReactNode {
  const { id, title, isBare, body, source, mode, note } = props;
  const verdict =
    mode === 'wall' && body.status === 'ready' ? SPECS[body.kind].verdict?.(body) : undefined;
  return (
    <figure
      aria-label={title}
      aria-busy={body.status === 'loading' || props.isPicturePending === true}
      className={clsx(styles.frame, props.className)}
      data-widget={id}
      data-bare={isBare || undefined}
      data-status={verdict?.status}
      data-warned={props.warning ? true : undefined}
    >
      <figcaption className={styles.caption}>
        <h2 className={clsx('truncate', isBare && 'visually-hidden')} title={title}>
          {title}
        </h2>
        {note && <span className={clsx(styles.note, 'truncate')}>{note}</span>}
        {props.isPartlyFiltered && (
          <span role="img" aria-label={NOT_FILTERED} title={NOT_FILTERED} className={styles.flag}>
            <FunnelX aria-hidden />
          </span>
        )}
        {props.isLate && (
          <span role="img" aria-label="Late" className={styles.flag}>
            <ClockAlert aria-hidden />
          </span>
        )}
        {props.actions}
      </figcaption>
      <div className={styles.body}>
        {body.status === 'loading' && <Loading>{body.progress}</Loading>}
        {body.status === 'problem' && (
          <EmptyState
            compact
            className={styles.problem}
            icon={body.isUnfinished ? Settings2 : TriangleAlert}
            title={<span title={body.message}>{body.message}</span>}
            action={body.repair}
          />
        )}
        {body.status === 'ready' && (
          <ErrorBoundary
            resetKey={source}
            fallback={(message, retry) => <Crash {...{ message, retry, mode }} />}
          >
            <Suspense fallback={<Loading />}>
              <WidgetView {...body} mode={mode} />
            </Suspense>
          </ErrorBoundary>
        )}
      </div>
      {props.warning}
    </figure>
  );
}

function Loading({ children }: { children?: ReactNode }): ReactNode {
  return (
    <div className={styles.loading}>
      <Skeleton className={styles.skeleton} />
      {children}
    </div>
  );
}

export function LateBadge({
  dataset,
  parts,
  text,
}: NonNullable<PublishedWidget['late']>): ReactNode {
  const subject = `${parts ?? dataset ?? 'Data'}:`;
  return (
    <Badge tone="warning" icon={ClockAlert} className={styles.late}>
      {/* Where room is short, a dataset's name gives way. A part's is the news, and gets a line. */}
      <span className={styles.lateText} data-wraps={parts && true} title={`${subject} ${text}`}>
        <span className="truncate">{subject}</span> {text}
      </span>
    </Badge>
  );
}

export function DoubtBadge({ children }: { children: string }): ReactNode {
  return (
    <Badge tone="warning" icon={TriangleAlert} className={styles.late} title={children}>
      <span className="truncate">{children}</span>
    </Badge>
  );
}

interface CrashProps extends Pick<ViewProps, 'mode'> {
  message: string;
  retry: () => void;
}

function Crash({ message, retry, mode }: CrashProps): ReactNode {
  // Nobody stands at a wall screen to press the button.
  useEffect(() => {
    const timer = mode === 'wall' ? setTimeout(retry, WALL_RETRY_MS) : undefined;
    return () => clearTimeout(timer);
  }, [mode, retry]);

  return (
    <EmptyState
      compact
      className={styles.problem}
      icon={TriangleAlert}
      title="This widget could not be drawn"
      action={
        mode === 'app' && (
          <Button size="sm" onClick={retry}>
            Try again
          </Button>
        )
      }
    >
      {message}
    </EmptyState>
  );
}
