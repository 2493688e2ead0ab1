import { proxy } from 'comlink';
import { dequal } from 'dequal';
import type { KeySuggestion, OnProgress, ReadOptions } from '../../../formats/index.ts';
import { FILE_COLUMN, withEvidentReshaping } from '../../../formats/options.ts';
import type { Dataset } from '../../../model/dataset.ts';
import type { Import } from '../../../model/import.ts';
import { partColumnOf, partNames } from '../../../model/part.ts';
import { partNamedIn } from '../../parts/part-guesses.ts';
import {
  datasetNameFor,
  draftIds,
  keyOf,
  lastSettings,
  likeliestDataset,
  likeliestUpdate,
  matchToDataset,
  rowColumns,
  storedColumns,
  withRenames,
  type Choices,
  type Settings,
} from '../choices.ts';
import { chosenPart, partInRows, reachPlanOf } from '../part-choices.ts';
import {
  headerLineIn,
  joinsStack,
  reshapedFor,
  sharesLabels,
  sheetsToStack,
  startingChoices,
} from '../reshape/first-reading.ts';
import type { Several } from '../reshape/several.ts';
import { countsOf } from '../worker/diff.ts';
import type { ReadOutcome, TablePreview } from '../worker/import-host.ts';
import type { ImportWorker } from '../worker/import-worker.ts';
import type { PartRows } from '../worker/snapshot-rows.ts';
import type { BusyState, Comparison, Landing, ReviewEvent } from './states.ts';

/** What a review needs of the workspace. Each answer is as of the moment that it is asked for. */
export interface ReviewWorkspace {
  datasets(): ReadonlyMap<string, Dataset>;
  imports(): Import[];
  timeZone(): string;
  /** Gives the worker a dataset's rows and its hand edits, which are no older than the answer. */
  sendRows(worker: ImportWorker, datasetId: string): Promise<Moment>;
}

/** How far down a file last time's header is looked for. */
const SEARCHED_ROWS = 5000;

type Moment = Pick<Dataset, 'updated_at' | 'generation'>;

interface Arrival {
  file: File;
  files: File[];
  landing: Landing;
}

/** The work that each busy step waits for. It remembers what the worker has, to spare it repeats. */
export class ReviewWork {
  readonly #arrival: Arrival;
  readonly #worker: ImportWorker;
  readonly #workspace: ReviewWorkspace;
  readonly #onProgress: OnProgress;
  #isStacked = false;
  #lastRead: { options: ReadOptions; outcome: ReadOutcome } | undefined;
  #sentRows: { id: string; moment: Moment } | undefined;

  constructor(
    arrival: Arrival,
    worker: ImportWorker,
    workspace: ReviewWorkspace,
    onProgress: OnProgress,
  ) {
    this.#arrival = arrival;
    this.#worker = worker;
    this.#workspace = workspace;
    this.#onProgress = onProgress;
  }

  /** Gives the event that ends the step. Call it for one step at a time: they share the worker. */
  async perform(state: BusyState): Promise<ReviewEvent> {
    const { choices } = state;
    const dataset = this.#workspace.datasets().get(choices.datasetId ?? '');
    this.#stackFiles(choices.several);
    switch (state.step) {
      case 'opening':
        return { type: 'aimed', datasetId: (await this.#destinationFor(state.landing))?.id };
      case 'matching':
        return { type: 'matched', ...(await this.#match(dataset, choices)) };
      case 'reading':
        if (!choices.datasetId)
          return { type: 'read', ...(await this.#readAsNew(choices.options)) };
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
    const plan = {
      ...reachPlanOf(choices, dataset),
      mode: choices.mode,
      key: key.map(({ id }) => id),
      columns: [...after],
      describing: storedColumns(dataset).filter((column) => !key.includes(column)),
    };
    // The part tells rows apart only in a file that is for several.
    const isForSeveral = plan.part === undefined && ids.some((id) => id === plan.partColumn);
    const inFile = key.filter(({ id }) => isForSeveral || id !== plan.partColumn);
    const keyReport = await this.#worker.ask((host) =>
      host.checkKey(inFile.map(({ name }) => name)),
    );
    const diff = await this.#worker.ask((host) => host.diff(ids, plan));

    const { columns, key_columns, part_column } = dataset;
    const counts = countsOf(diff);
    const shown = {
      updated_at,
      generation,
      columns,
      key_columns,
      part_column,
      last_id: diff.lastId,
      counts,
    };
    return { keyReport, diff, shown };
  }

  async #destinationFor({ nearby, chosen, follows }: Landing): Promise<Dataset | undefined> {
    const { table } = await this.#read(follows ?? {});
    const picked = this.#workspace.datasets().get(chosen ?? '');
    if (picked) return picked;

    const imports = this.#workspace.imports();
    const last = ({ id }: Dataset): Settings | undefined => lastSettings(imports, id);
    const ownName = datasetNameFor(this.#arrival.file.name, follows?.sheet);
    // Sheets and files that go their separate ways are often alike, so that alone is not enough.
    const isOwn = (it: Dataset): boolean =>
      it.name === ownName ||
      (follows?.sheet !== undefined && last(it)?.options.sheet === follows.sheet);
    const leads = (it: Dataset): number => Number(Boolean(last(it)?.several?.separateSheetsBut));
    const datasets = [...this.#workspace.datasets().values()]
      .filter((it) => !follows || isOwn(it))
      .toSorted((a, b) => leads(b) - leads(a));
    const asSaved = likeliestDataset(table?.columns ?? [], datasets, imports, nearby);
    if (asSaved || datasets.length === 0 || !table?.reshaping.periods) return asSaved;

    const long = await this.#tryOut({ ...follows, unpivot: true });
    const kin = datasets.filter((it) => long && sharesLabels(long, it, last(it)));
    return likeliestDataset(long?.columns ?? [], kin, imports, nearby);
  }

  /** The choices that suit a dataset, or a new one. */
  async #match(
    dataset: Dataset | undefined,
    before: Choices,
  ): Promise<{ choices: Partial<Choices>; isRemembered: boolean }> {
    const partColumn = dataset && partColumnOf(dataset);
    const partOf = ({ name }: File): string | undefined =>
      partColumn && partNamedIn(name, partNames(dataset.parts), partColumn.name);
    const { link } = this.#arrival.landing;
    const source = link?.source?.dataset_id === dataset?.id ? link?.source : undefined;
    const picked = before.part ?? source?.part ?? undefined;
    const inName = partOf(this.#arrival.file);
    const expected = chosenPart({ part: picked ?? inName }, dataset);
    const settings = dataset && lastSettings(this.#workspace.imports(), dataset.id, expected);
    const isRemembered = settings !== undefined;
    const { files, landing } = this.#arrival;
    let { options, several } = startingChoices(before, settings, landing.follows, files.length);
    if (dataset && files.length === 1 && joinsStack(dataset, settings))
      several = { ...several, files: 'stacked' };
    this.#stackFiles(several);
    if (settings) options = await this.#refit(options, settings, before.options);
    let table = await this.#tryOut(options);
    // Last time's sheet or separator may not suit this file.
    if (!table && settings) {
      ({ options, several } = startingChoices(before, undefined, landing.follows, files.length));
      this.#stackFiles(several);
      table = await this.#tryOut(options);
    }
    if (dataset && table?.reshaping.periods) table = await this.#tryOut(options, dataset);
    if (dataset && table)
      table = await this.#tryOut((options = reshapedFor(dataset, options, table)));
    if (!dataset || !table) return { choices: { options, several, part: picked }, isRemembered };

    const matched = matchToDataset(options, table.columns, dataset, settings);
    const named = await this.#tryOut(matched.options, dataset);
    if (!named) return { choices: { ...matched, several, part: picked }, isRemembered };

    // What a file's rows say of their part counts for more than its name.
    const hasOwnParts = named.columns.some(({ name }) => name === partColumn?.name);
    const areNamedAlike = several.files !== 'stacked' || files.every((it) => partOf(it) === inName);
    const part = picked ?? (!hasOwnParts && areNamedAlike ? inName : undefined);
    const name = hasOwnParts ? partInRows(named, dataset) : (expected ?? '');
    const within = partColumn && name !== undefined ? { column: partColumn.id, name } : undefined;

    await this.#sendRows(dataset);
    let key = await this.#keyFor(dataset, within);
    const columns = hasOwnParts ? storedColumns(dataset) : rowColumns(dataset);
    const rowKey = key.names.filter((it) => columns.some((column) => column.name === it));
    const renames = await this.#worker.ask((host) =>
      host.guessRenames(columns, key.isEvident ? rowKey : [], within),
    );
    const renamed = withRenames(matched.options, named.columns, dataset, renames);
    // The key may be among the columns that were renamed.
    if (renamed.guessed.length > 0 && (await this.#tryOut(renamed.options, dataset))) {
      key = await this.#keyFor(dataset, within);
    }
    const update = likeliestUpdate(dataset, key, settings);
    // A link is followed again and again, so its dataset should come to equal it.
    if (link) update.mode = source?.mode ?? (update.key.length > 0 ? 'mirror' : 'replace');
    if (source) update.span = source.span_column ?? undefined;
    return { choices: { ...matched, ...renamed, several, ...update, part }, isRemembered };
  }

  /** Last time's sheets and header line, in a file that has grown or shrunk since. */
  async #refit(options: ReadOptions, last: Settings, chosen: ReadOptions): Promise<ReadOptions> {
    const fitted = { ...options };
    const { sheets, headerRow } = options;
    const unticked = last.several?.stackedSheetsBut;
    if (Array.isArray(sheets) && unticked && !('sheets' in chosen)) {
      const all = await this.#tryOut({ ...options, sheets: 'all' });
      const names = all ? sheetsToStack(all, sheets, unticked) : [];
      if (names.length > 0) fitted.sheets = names;
    }
    if (
      typeof headerRow === 'number' &&
      (await this.#tryOut({ ...fitted, headerRow: undefined }))
    ) {
      const rows = await this.#worker.ask((host) => host.savedRows(0, SEARCHED_ROWS));
      fitted.headerRow = headerLineIn(rows, headerRow, last);
    }
    return fitted;
  }

  #stackFiles({ files }: Several): void {
    if (this.#isStacked !== (files === 'stacked')) this.#lastRead = undefined;
    this.#isStacked = files === 'stacked';
  }

  /** Ticks the offers that are evident, and that the person has not turned down. */
  async #readAsNew(chosen: ReadOptions): Promise<{ outcome: ReadOutcome; options: ReadOptions }> {
    const { table } = await this.#read(chosen);
    const reshaped = table ? withEvidentReshaping(chosen, table) : chosen;
    const options = reshaped !== chosen && (await this.#tryOut(reshaped)) ? reshaped : chosen;
    return { outcome: await this.#read(options), options };
  }

  async #keyFor(dataset: Dataset, within: PartRows | undefined): Promise<KeySuggestion> {
    const columns = storedColumns(dataset);
    const names = columns
      .filter(({ id }) => dataset.key_columns.includes(id))
      .map(({ name }) => name);
    if (names.length > 0) return { names, overlaps: false, isEvident: true };
    return this.#worker.ask((host) => host.suggestSharedKey(columns, within));
  }

  async #read(chosen: ReadOptions, dataset?: Dataset): Promise<ReadOutcome> {
    const options = {
      ...chosen,
      ...(this.#isStacked && !chosen.sheets && { stackColumn: FILE_COLUMN }),
      timeZone: chosen.timeZone ?? this.#workspace.timeZone(),
      known: dataset && storedColumns(dataset).map(({ name, type }) => ({ name, type })),
    };
    if (this.#lastRead && dequal(options, this.#lastRead.options)) return this.#lastRead.outcome;
    const { file, files } = this.#arrival;
    const outcome = await this.#worker.ask<ReadOutcome>((host) =>
      host.read(this.#isStacked ? files : [file], options, proxy(this.#onProgress)),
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
