import { proxy } from 'comlink';
import { dequal } from 'dequal';
import type { KeySuggestion, OnProgress, ReadOptions } from '../../../formats/index.ts';
import type { Dataset } from '../../../model/dataset.ts';
import type { Import } from '../../../model/import.ts';
import {
  draftIds,
  keyOf,
  lastSettings,
  likeliestDataset,
  likeliestUpdate,
  matchToDataset,
  storedColumns,
  withRenames,
  type Choices,
} from '../choices.ts';
import { countsOf } from '../worker/diff.ts';
import type { ReadOutcome, TablePreview } from '../worker/import-host.ts';
import type { ImportWorker } from '../worker/import-worker.ts';
import type { BusyState, Comparison, Landing, ReviewEvent } from './states.ts';

/** What a review needs of the workspace. Each answer is as of the moment that it is asked for. */
export interface ReviewWorkspace {
  datasets(): ReadonlyMap<string, Dataset>;
  imports(): Import[];
  timeZone(): string;
  /** Gives the worker a dataset's rows and its hand edits, which are no older than the answer. */
  sendRows(worker: ImportWorker, datasetId: string): Promise<Moment>;
}

type Moment = Pick<Dataset, 'updated_at' | 'generation'>;

/** The work that each busy step waits for. It remembers what the worker has, to spare it repeats. */
export class ReviewWork {
  readonly #file: Blob;
  readonly #worker: ImportWorker;
  readonly #workspace: ReviewWorkspace;
  readonly #onProgress: OnProgress;
  #lastRead: { options: ReadOptions; outcome: ReadOutcome } | undefined;
  #sentRows: { id: string; moment: Moment } | undefined;

  constructor(
    file: Blob,
    worker: ImportWorker,
    workspace: ReviewWorkspace,
    onProgress: OnProgress,
  ) {
    this.#file = file;
    this.#worker = worker;
    this.#workspace = workspace;
    this.#onProgress = onProgress;
  }

  /** Gives the event that ends the step. Call it for one step at a time: they share the worker. */
  async perform(state: BusyState): Promise<ReviewEvent> {
    const { choices } = state;
    const dataset = this.#workspace.datasets().get(choices.datasetId ?? '');
    switch (state.step) {
      case 'opening':
        return { type: 'aimed', datasetId: (await this.#destinationFor(state.landing))?.id };
      case 'matching':
        return { type: 'matched', ...(await this.#match(dataset)) };
      case 'reading':
        return { type: 'read', outcome: await this.#read(choices.options, dataset) };
      case 'comparing': {
        const comparison = dataset && (await this.compare(state.table, choices, dataset));
        return { type: 'compared', comparison };
      }
    }
  }

  /** The dataset has changed, so the next comparison needs its rows again. */
  forgetRows(): void {
    this.#sentRows = undefined;
  }

  async compare(table: TablePreview, choices: Choices, dataset: Dataset): Promise<Comparison> {
    const { updated_at, generation } = await this.#sendRows(dataset);
    const key = keyOf(choices, dataset);
    const ids = draftIds(table.columns, dataset);
    const after = new Set([...storedColumns(dataset).map(({ id }) => id), ...ids]);
    const plan = { mode: choices.mode, key: key.map(({ id }) => id), columns: [...after] };
    const keyReport = await this.#worker.ask((host) => host.checkKey(key.map(({ name }) => name)));
    const diff = await this.#worker.ask((host) => host.diff(ids, plan));

    const { columns, key_columns } = dataset;
    const counts = countsOf(diff);
    const shown = { updated_at, generation, columns, key_columns, last_id: diff.lastId, counts };
    return { keyReport, diff, shown };
  }

  async #destinationFor({ nearby, chosen }: Landing): Promise<Dataset | undefined> {
    const { table } = await this.#read({});
    const datasets = this.#workspace.datasets();
    const imports = this.#workspace.imports();
    return (
      datasets.get(chosen ?? '') ??
      likeliestDataset(table?.columns ?? [], [...datasets.values()], imports, nearby)
    );
  }

  /** The choices that suit a dataset, or a new one. */
  async #match(
    dataset: Dataset | undefined,
  ): Promise<{ choices: Partial<Choices>; isRemembered: boolean }> {
    const settings = dataset && lastSettings(this.#workspace.imports(), dataset.id);
    const isRemembered = settings !== undefined;
    let options = settings?.options ?? {};
    let table = await this.#tryOut(options);
    // Last time's sheet or separator may not suit this file.
    if (!table && settings) table = await this.#tryOut((options = {}));
    if (!dataset || !table) return { choices: {}, isRemembered };

    const matched = matchToDataset(options, table.columns, dataset, settings);
    const named = await this.#tryOut(matched.options, dataset);
    if (!named) return { choices: matched, isRemembered };

    await this.#sendRows(dataset);
    let key = await this.#keyFor(dataset);
    const renames = await this.#worker.ask((host) =>
      host.guessRenames(storedColumns(dataset), key.isEvident ? key.names : []),
    );
    const renamed = withRenames(matched.options, named.columns, dataset, renames);
    // The key may be among the columns that were renamed.
    if (renamed.guessed.length > 0 && (await this.#tryOut(renamed.options, dataset))) {
      key = await this.#keyFor(dataset);
    }
    const update = likeliestUpdate(dataset, key, settings);
    return { choices: { ...matched, ...renamed, ...update }, isRemembered };
  }

  async #keyFor(dataset: Dataset): Promise<KeySuggestion> {
    const columns = storedColumns(dataset);
    const names = columns
      .filter(({ id }) => dataset.key_columns.includes(id))
      .map(({ name }) => name);
    if (names.length > 0) return { names, overlaps: false, isEvident: true };
    return this.#worker.ask((host) => host.suggestSharedKey(columns));
  }

  async #read(chosen: ReadOptions, dataset?: Dataset): Promise<ReadOutcome> {
    const options = {
      ...chosen,
      timeZone: chosen.timeZone ?? this.#workspace.timeZone(),
      known: dataset && storedColumns(dataset).map(({ name, type }) => ({ name, type })),
    };
    if (this.#lastRead && dequal(options, this.#lastRead.options)) return this.#lastRead.outcome;
    const outcome = await this.#worker.ask<ReadOutcome>((host) =>
      host.read(this.#file, options, proxy(this.#onProgress)),
    );
    this.#lastRead = { options, outcome };
    return outcome;
  }

  /** Reads with options that the person did not choose, so their effect is not one to report. */
  async #tryOut(options: ReadOptions, dataset?: Dataset): Promise<TablePreview | undefined> {
    const { table } = await this.#read(options, dataset);
    if (table && this.#lastRead)
      this.#lastRead.outcome = { table: { ...table, effect: undefined } };
    return table;
  }

  async #sendRows({ id }: Dataset): Promise<Moment> {
    if (this.#sentRows?.id === id) return this.#sentRows.moment;
    const moment = await this.#workspace.sendRows(this.#worker, id);
    this.#sentRows = { id, moment };
    return moment;
  }
}
