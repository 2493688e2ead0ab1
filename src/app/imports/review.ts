import { proxy } from 'comlink';
import { atom } from 'jotai';
import type { KeyReport, ReadOptions, FormatFault } from '../../formats/index.ts';
import { withColumn, type ColumnOptions } from '../../formats/options.ts';
import type { Dataset } from '../../model/dataset.ts';
import { errorMessage } from '../../ui/error-message.ts';
import { datasetsAtom } from '../datasets/dataset-atoms.ts';
import { client } from '../state/client.ts';
import { store } from '../state/store.ts';
import {
  columnNamed,
  datasetNameFor,
  keyOf,
  lastSettings,
  likeliestDataset,
  likeliestMode,
  matchToDataset,
  storedColumns,
  type Choices,
} from './choices.ts';
import { fetchHandEdits, holdDataset } from './hold-dataset.ts';
import { importsAtom } from './import-atoms.ts';
import type { Diff } from './worker/diff.ts';
import type { TablePreview, ReadOutcome } from './worker/import-host.ts';
import { ImportWorker } from './worker/import-worker.ts';

/** Where a file arrived: the datasets on that page, or the one that it was picked for. */
export interface Landing {
  nearby: string[];
  chosen?: string;
}

export interface Comparison {
  keyReport: KeyReport;
  diff: Diff;
}

export interface ReviewState {
  choices: Choices;
  /** While true, what follows may be from before the last choice. */
  isBusy: boolean;
  progress: number;
  reading?: TablePreview;
  comparison?: Comparison;
  /** Why the file cannot be read with these options. */
  fault?: FormatFault;
  /** Any other failure, such as that of the last attempt to import. */
  error?: string;
  isRemembered?: boolean;
}

/** One file on its way in: its worker, the choices made about it, and what they would do. */
export class Review {
  readonly file: File;
  readonly worker = new ImportWorker();
  readonly stateAtom;
  #work: Promise<void> = Promise.resolve();
  #waitingSteps = 0;
  #readWith: string | undefined;
  #held: string | undefined;

  constructor(file: File, landing: Landing) {
    this.file = file;
    const choices = freshChoices(datasetNameFor(file.name));
    this.stateAtom = atom<ReviewState>({ choices, isBusy: true, progress: 0 });
    this.#then(() => this.#arrive(landing));
  }

  get state(): ReviewState {
    return store.get(this.stateAtom);
  }

  get dataset(): Dataset | undefined {
    return store.get(datasetsAtom).get(this.state.choices.datasetId ?? '');
  }

  choose(change: Partial<Choices>): void {
    this.#setChoices(change);
    this.#set({ error: undefined });
    this.refresh();
  }

  chooseOptions(change: ReadOptions): void {
    this.choose({ options: { ...this.state.choices.options, ...change } });
  }

  chooseForColumn(change: ColumnOptions): void {
    this.choose({ options: withColumn(this.state.choices.options, change) });
  }

  refresh(): void {
    this.#then(() => this.#refresh());
  }

  /** A name changes nothing that has been worked out. */
  rename(name: string): void {
    this.#setChoices({ name });
  }

  /** Starts again from what suits a dataset, or a new one. */
  aimAt(dataset: Dataset | undefined): void {
    this.#setChoices({ datasetId: dataset?.id });
    this.#then(() => this.#aimAt(dataset));
  }

  fail(error: unknown): void {
    this.#set({ error: errorMessage(error) });
  }

  #set(change: Partial<ReviewState>): void {
    store.set(this.stateAtom, (state) => ({ ...state, ...change }));
  }

  #setChoices(change: Partial<Choices>): void {
    this.#set({ choices: { ...this.state.choices, ...change } });
  }

  /** Steps run one at a time, since they share the worker's reading of the file. */
  #then(step: () => Promise<void>): void {
    this.#waitingSteps += 1;
    this.#set({ isBusy: true });
    this.#work = this.#work
      .then(step)
      .catch((error: unknown) => this.#set({ error: errorMessage(error), comparison: undefined }))
      .finally(() => this.#set({ isBusy: --this.#waitingSteps > 0 }));
  }

  async #arrive({ nearby, chosen }: Landing): Promise<void> {
    const datasets = store.get(datasetsAtom);
    const outcome = await this.#read({});
    const imports = [...store.get(importsAtom).values()];
    const columns = outcome.reading?.columns ?? [];
    const dataset =
      datasets.get(chosen ?? '') ??
      likeliestDataset(columns, [...datasets.values()], imports, nearby);
    if (dataset) await this.#aimAt(dataset);
    else this.#show(outcome);
  }

  async #aimAt(dataset: Dataset | undefined): Promise<void> {
    const settings = dataset && lastSettings(store.get(importsAtom).values(), dataset.id);
    let options = settings?.options ?? {};
    let outcome = await this.#read(options);
    // Last time's sheet or separator may not suit this file.
    if (outcome.fault && settings) outcome = await this.#read((options = {}));

    const fresh = { ...freshChoices(this.state.choices.name), datasetId: dataset?.id };
    this.#set({ choices: fresh, isRemembered: Boolean(settings), comparison: undefined });
    if (!dataset || !outcome.reading) return this.#show(outcome, { withEffect: false });

    const matched = matchToDataset(options, outcome.reading.columns, dataset, settings);
    outcome = await this.#read(matched.options, dataset);
    const key = outcome.reading ? await this.#keyFor(dataset) : [];
    this.#setChoices({ ...matched, key, mode: likeliestMode(key, settings) });
    this.#show(outcome, { withEffect: false });
    await this.#refresh();
  }

  async #keyFor(dataset: Dataset): Promise<string[]> {
    if (dataset.key_columns.length > 0) return dataset.key_columns;
    await this.#hold(dataset);
    const key = await this.worker.ask((host) => host.suggestSharedKey(storedColumns(dataset)));
    return key.map(({ id }) => id);
  }

  async #hold({ id, generation }: Dataset): Promise<void> {
    const version = `${id} ${generation}`;
    if (this.#held === version) return;
    this.#held = undefined;
    await holdDataset(this.worker, id, await fetchHandEdits(id));
    this.#held = version;
  }

  async #refresh(): Promise<void> {
    // The step behind this one would only undo its work.
    if (this.#waitingSteps > 1) return;
    const { choices } = this.state;
    const { dataset } = this;
    if (JSON.stringify(fullOptions(choices.options, dataset)) !== this.#readWith) {
      this.#show(await this.#read(choices.options, dataset));
    }
    const { reading, fault } = this.state;
    const canCompare = dataset && reading && !fault;
    this.#set({
      comparison: canCompare ? await this.#compare(reading, choices, dataset) : undefined,
    });
  }

  #read(options: ReadOptions, dataset?: Dataset): Promise<ReadOutcome> {
    const full = fullOptions(options, dataset);
    const onProgress = proxy((progress: number) => this.#set({ progress }));
    this.#readWith = JSON.stringify(full);
    return this.worker.ask<ReadOutcome>((host) => host.read(this.file, full, onProgress));
  }

  /** A refused option leaves the last reading on show, so that it can be chosen again. */
  #show({ reading, fault }: ReadOutcome, { withEffect = true } = {}): void {
    const effect = withEffect ? reading?.effect : undefined;
    this.#set({ fault, ...(reading && { reading: { ...reading, effect } }) });
  }

  async #compare(reading: TablePreview, choices: Choices, dataset: Dataset): Promise<Comparison> {
    await this.#hold(dataset);
    const key = keyOf(choices, dataset);
    const ids = draftIds(reading, dataset);
    const columns = new Set([...storedColumns(dataset).map(({ id }) => id), ...ids]);
    const plan = { mode: choices.mode, key: key.map(({ id }) => id), columns: [...columns] };
    return {
      keyReport: await this.worker.ask((host) => host.checkKey(key.map(({ name }) => name))),
      diff: await this.worker.ask((host) => host.diff(ids, plan)),
    };
  }
}

/** An id for each of the file's columns; a made-up one where the dataset has no such column yet. */
export function draftIds({ columns }: TablePreview, dataset: Dataset): string[] {
  return columns.map(({ name }, position) => columnNamed(dataset, name)?.id ?? `new${position}`);
}

function freshChoices(name: string): Choices {
  return {
    options: {},
    name,
    mode: 'append',
    key: [],
    removed: [],
    guessed: [],
    blanksMisfits: false,
  };
}

function fullOptions(options: ReadOptions, dataset: Dataset | undefined): ReadOptions {
  const known = dataset && storedColumns(dataset).map(({ name, type }) => ({ name, type }));
  return { ...options, timeZone: options.timeZone ?? client.calendar.peek().timeZone, known };
}
