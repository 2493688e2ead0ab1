import { dequal } from 'dequal';
import type { FormatFault, KeyReport, ReadOptions } from '../../../formats/index.ts';
import type { Shown } from '../../../model/import.ts';
import type { PendingLink } from '../../sources/sources.ts';
import { freshChoices, type Choices } from '../choices.ts';
import type { Diff } from '../worker/diff.ts';
import type { ReadOutcome, TablePreview } from '../worker/import-host.ts';

/** Where a file arrived: the datasets on that page, or the one that it was picked for. */
export interface Landing {
  nearby: string[];
  chosen?: string;
  /** Set for a sheet or file that follows another to a dataset of its own: what to read it with. */
  follows?: ReadOptions;
  link?: PendingLink;
}

export interface Comparison {
  keyReport: KeyReport;
  diff: Diff;
  /** What the database is to hold the import to. */
  shown: Shown;
  /** Whether other people's work has changed it while it was on show. */
  isRevised?: boolean;
}

interface Findings {
  table: TablePreview;
  /** Why the file cannot be read with the chosen options. */
  fault: FormatFault;
  comparison: Comparison;
  /** Why the preview itself could not be worked out. */
  error: string;
}

/** The findings that a step has, and those that it may have. It has none of the others. */
type Showing<Has extends keyof Findings, MayHave extends keyof Findings = never> = Pick<
  Findings,
  Has
> &
  Partial<Pick<Findings, MayHave> & Record<Exclude<keyof Findings, Has | MayHave>, undefined>>;

/** A step that waits for work. Meanwhile it shows what was found before, so that nothing jumps. */
type BusyStep =
  | ({ step: 'opening'; landing: Landing } & Showing<never>)
  | ({ step: 'matching' } & Showing<never, 'table' | 'fault'>)
  | ({ step: 'reading' } & Showing<never, 'table' | 'fault' | 'comparison'>)
  | ({ step: 'comparing' } & Showing<'table', 'comparison'>);

type RestingStep =
  | ({ step: 'reviewed' } & Showing<'table', 'comparison'>)
  /** The last table that could be read stays, so that its options can be chosen again. */
  | ({ step: 'unreadable' } & Showing<'fault', 'table'>)
  | ({ step: 'failed' } & Showing<'error', 'table' | 'fault'>)
  | ({ step: 'importing' } & Showing<'table', 'comparison'>);

/** What lasts from step to step. */
interface Context {
  /** Rises whenever a step is entered, even the same one again. Work for an earlier one is void. */
  serial: number;
  choices: Choices;
  /** Whether the choices started from those for the dataset's last file. */
  isRemembered: boolean;
  /** Whether the person has changed any of the choices that were made for them. */
  isAdjusted?: boolean;
  /** How much of the file has been read, from 0 to 1. */
  progress: number;
  /** Why the last attempt to import failed, until the next choice. */
  importError?: string;
  /** Set while a finished preview is worked out again only because someone changed the dataset. */
  isRechecking?: boolean;
}

/**
 * ```text
 * opening ► matching ► reading ► comparing ► reviewed ► importing
 *                         ▼
 *                     unreadable
 * ```
 *
 * Another destination or part leads back to `matching`. Any other choice, a change to the dataset and a
 * failed import lead back to `reading`. Work that throws ends in `failed`. Changes to the dataset's
 * rows alone are compared without leaving `reviewed`, or a busy feed would let no file in.
 */
export type ReviewState = Context & (BusyStep | RestingStep);
export type BusyState = Context & BusyStep;

export type ReviewEvent =
  // What the person does.
  | { type: 'aimed'; datasetId: string | undefined }
  | { type: 'chose'; choices: Partial<Choices> }
  | { type: 'chosePart'; part: string | undefined }
  | { type: 'renamed'; name: string }
  | { type: 'submitted' }
  // What the work finds.
  | { type: 'progressed'; progress: number }
  | { type: 'matched'; choices: Partial<Choices>; isRemembered: boolean }
  | { type: 'read'; outcome: ReadOutcome; options?: ReadOptions }
  | { type: 'compared'; comparison: Comparison | undefined }
  | { type: 'comparedAgain'; comparison: Comparison }
  | { type: 'workFailed'; error: string }
  // What happens elsewhere.
  | { type: 'datasetChanged' }
  | { type: 'importFailed'; error: string };

const BUSY_STEPS: Record<BusyStep['step'], true> = {
  opening: true,
  matching: true,
  reading: true,
  comparing: true,
};

export function isBusy(state: ReviewState): state is BusyState {
  return state.step in BUSY_STEPS;
}

export function firstState(name: string, landing: Landing): ReviewState {
  const context = { serial: 0, choices: freshChoices(name), isRemembered: false, progress: 0 };
  return { ...context, step: 'opening', landing };
}

function enter(state: ReviewState, next: (BusyStep | RestingStep) & Partial<Context>): ReviewState {
  const { serial, choices, isRemembered, isAdjusted, progress, importError } = state;
  return { serial: serial + 1, choices, isRemembered, isAdjusted, progress, importError, ...next };
}

function readAgain(state: ReviewState, context: Partial<Context> = {}): ReviewState {
  const { table, fault, comparison } = state;
  return enter(state, { step: 'reading', table, fault, comparison, ...context });
}

function onlyDestination({ name, datasetId }: Choices): Choices {
  return { ...freshChoices(name), datasetId };
}

/** These steps end in `reading` whatever happens meanwhile, so they need not start again. */
function leadsToReading({ step }: ReviewState): boolean {
  return step === 'opening' || step === 'matching';
}

function effectOf({ shown, diff }: Comparison): unknown {
  return [shown.counts, diff.handEdits];
}

function revised(before: Comparison, after: Comparison): Comparison {
  return { ...after, isRevised: before.isRevised || !dequal(effectOf(before), effectOf(after)) };
}

/** Whether a person who agreed to one preview has agreed to the other. */
export function promisesTheSame(a: ReviewState, b: ReviewState): boolean {
  const promiseOf = ({ choices, table, comparison }: ReviewState): unknown => [
    choices,
    table?.columns,
    comparison && effectOf(comparison),
  ];
  return dequal(promiseOf(a), promiseOf(b));
}

/** An event that means nothing in the present step leaves the state as it is. */
export function nextState(state: ReviewState, event: ReviewEvent): ReviewState {
  if (state.step === 'importing') {
    return event.type === 'importFailed' ? readAgain(state, { importError: event.error }) : state;
  }
  const { table, fault, comparison, choices, isRechecking } = state;

  switch (event.type) {
    case 'aimed': {
      const aimed = { ...choices, datasetId: event.datasetId, part: undefined };
      const context = {
        choices: aimed,
        isRemembered: false,
        isAdjusted: false,
        importError: undefined,
      };
      return enter(state, { step: 'matching', table, fault, ...context });
    }
    case 'chose': {
      const context = {
        choices: { ...choices, ...event.choices },
        isAdjusted: true,
        importError: undefined,
      };
      return leadsToReading(state) ? { ...state, ...context } : readAgain(state, context);
    }
    case 'chosePart': {
      const context = { choices: { ...choices, part: event.part }, importError: undefined };
      // The key and the settings depend on the part, unless the person has chosen their own.
      return state.isAdjusted && state.step !== 'matching'
        ? readAgain(state, context)
        : enter(state, { step: 'matching', table, fault, ...context });
    }
    case 'renamed':
      return { ...state, choices: { ...choices, name: event.name } };
    case 'submitted':
      if (state.step !== 'reviewed') return state;
      return enter(state, { step: 'importing', table: state.table, comparison });

    case 'progressed':
      return { ...state, progress: event.progress };
    case 'matched':
      if (state.step !== 'matching') return state;
      return readAgain(state, {
        choices: { ...onlyDestination(choices), ...event.choices },
        isRemembered: event.isRemembered,
      });
    case 'read': {
      if (state.step !== 'reading') return state;
      const { outcome, options = choices.options } = event;
      if (outcome.fault) return enter(state, { step: 'unreadable', table, fault: outcome.fault });
      if (!choices.datasetId)
        return enter(state, {
          step: 'reviewed',
          table: outcome.table,
          choices: { ...choices, options },
        });
      return enter(state, { step: 'comparing', table: outcome.table, comparison, isRechecking });
    }
    case 'compared': {
      if (state.step !== 'comparing') return state;
      const found = event.comparison;
      const latest = isRechecking && comparison && found ? revised(comparison, found) : found;
      return enter(state, { step: 'reviewed', table: state.table, comparison: latest });
    }
    case 'comparedAgain':
      if (state.step !== 'reviewed' || !comparison) return state;
      return { ...state, comparison: revised(comparison, event.comparison) };
    case 'workFailed': {
      // The choices for one dataset must never be applied to another.
      const kept = state.step === 'matching' ? onlyDestination(choices) : choices;
      return enter(state, { step: 'failed', table, fault, error: event.error, choices: kept });
    }

    case 'datasetChanged':
      if (leadsToReading(state)) return state;
      return readAgain(state, { isRechecking: isRechecking || state.step === 'reviewed' });
    case 'importFailed':
      return state;
  }
}
