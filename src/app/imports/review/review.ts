import { dequal } from 'dequal';
import { atom, type PrimitiveAtom } from 'jotai';
import pLimit from 'p-limit';
import { withColumn, type ColumnOptions, type ReadOptions } from '../../../formats/options.ts';
import type { Dataset } from '../../../model/dataset.ts';
import { errorMessage } from '../../../ui/error-message.ts';
import type { Wishes } from '../../../widgets/starter/plan.ts';
import { store } from '../../state/store.ts';
import { datasetNameFor, type Choices } from '../choices.ts';
import { obstacleTo } from '../preview/obstacles.ts';
import type { ImportWorker } from '../worker/import-worker.ts';
import {
  firstState,
  isBusy,
  nextState,
  promisesTheSame,
  type Landing,
  type ReviewEvent,
  type ReviewState,
} from './states.ts';
import { ReviewWork, type ReviewWorkspace } from './work.ts';

export type Files = [File, ...File[]];

/** One file on its way in. It feeds events to the states, and starts the work that each waits for. */
export class Review {
  readonly file: File;
  readonly landing: Landing;
  readonly worker: ImportWorker;
  readonly stateAtom: PrimitiveAtom<ReviewState>;
  /** For a new dataset. Apart from the state, since no choice of it changes how the file reads. */
  readonly boardAtom = atom<{ isWanted: boolean; wishes: Wishes }>({ isWanted: true, wishes: {} });
  #files: Files;
  readonly #workspace: ReviewWorkspace;
  readonly #work: ReviewWork;
  readonly #inTurn = pLimit(1);
  #datasetSeen: Pick<Dataset, 'id' | 'columns' | 'key_columns' | 'part_column'> | undefined;
  #isComparingAgain = false;

  constructor(files: Files, landing: Landing, worker: ImportWorker, workspace: ReviewWorkspace) {
    this.file = files[0];
    this.#files = files;
    this.landing = landing;
    this.worker = worker;
    this.stateAtom = atom(
      firstState(datasetNameFor(this.file.name, landing.follows?.sheet), landing),
    );
    this.#workspace = workspace;
    this.#work = new ReviewWork(this, worker, workspace, (progress) =>
      this.send({ type: 'progressed', progress }),
    );
    this.#startWork();
  }

  /** Its own file, and those that came with it and have no review yet. */
  get files(): Files {
    return this.#files;
  }

  /** The files that the rows come from. */
  get sources(): File[] {
    return this.state.choices.several.files === 'stacked' ? this.#files : [this.file];
  }

  get title(): string {
    const others = this.sources.length - 1;
    return others > 0 ? `${this.file.name} and ${others} more` : this.file.name;
  }

  /** Gives up the other files, unless the person chose to take them along. */
  releaseOthers(): File[] {
    if (this.state.choices.several.files) return [];
    const [, ...others] = this.#files;
    this.#files = [this.file];
    return others;
  }

  get state(): ReviewState {
    return store.get(this.stateAtom);
  }

  get dataset(): Dataset | undefined {
    return this.#workspace.datasets().get(this.state.choices.datasetId ?? '');
  }

  send(event: ReviewEvent): void {
    const before = this.state;
    if (event.type === 'datasetChanged' || event.type === 'importFailed') this.#work.forgetRows();
    store.set(this.stateAtom, nextState(before, event));
    if (this.state.serial !== before.serial) this.#startWork();
  }

  choose(choices: Partial<Choices>): void {
    this.send({ type: 'chose', choices });
  }

  chooseOptions(options: ReadOptions): void {
    this.choose({ options: { ...this.state.choices.options, ...options } });
  }

  chooseForColumn(options: ColumnOptions): void {
    this.choose({ options: withColumn(this.state.choices.options, options) });
  }

  /** Call it when the dataset's columns, key or parts may have changed. */
  checkDataset(): void {
    const { dataset } = this;
    if (!dataset) return;
    const { id, columns, key_columns, part_column } = dataset;
    const [before, seen] = [this.#datasetSeen, { id, columns, key_columns, part_column }];
    if (dequal(seen, before)) return;
    this.#datasetSeen = seen;
    this.send({ type: 'datasetChanged' });
    if (before?.id === id && before.part_column !== part_column) {
      this.send({ type: 'chosePart', part: undefined });
    }
  }

  /** Brings the comparison on show up to date, if the dataset's rows were written after it. */
  async checkRows(updatedAt: string): Promise<void> {
    const { state, dataset } = this;
    if (state.step !== 'reviewed' || !state.comparison || !dataset || this.#isComparingAgain)
      return;
    if (Date.parse(updatedAt) <= Date.parse(state.comparison.shown.updated_at)) return;

    const isWanted = (): boolean => this.state.serial === state.serial;
    this.#isComparingAgain = true;
    await this.#inTurn(async () => {
      if (!isWanted()) return;
      this.#work.forgetRows();
      // If this fails the last one stays, and the database holds the import to that.
      const comparison = await this.#work
        .compare(state.table, state.choices, dataset)
        .catch(() => {});
      if (comparison && isWanted()) this.send({ type: 'comparedAgain', comparison });
    });
    this.#isComparingAgain = false;
  }

  /** Resolves once no work is under way. */
  rested(): Promise<void> {
    return new Promise((resolve) => {
      if (!isBusy(this.state)) return resolve();
      const stop = store.sub(this.stateAtom, () => {
        if (isBusy(this.state)) return;
        stop();
        resolve();
      });
    });
  }

  /** Enters `importing` once any recheck has ended, unless that changed what the preview promised. */
  async submit(): Promise<boolean> {
    const shown = this.state;
    // Another recheck can begin during any wait, so none comes between the last look and the event.
    while (isBusy(this.state)) await this.rested();
    const { state, dataset } = this;
    const holds =
      state.step === 'reviewed' && promisesTheSame(shown, state) && !obstacleTo(state, dataset);
    if (holds) this.send({ type: 'submitted' });
    return holds;
  }

  #startWork(): void {
    const { state } = this;
    if (!isBusy(state)) return;
    const isWanted = (): boolean => this.state.serial === state.serial;
    void this.#inTurn(async () => {
      if (!isWanted()) return;
      const event = await this.#work
        .perform(state)
        .catch((error: unknown) => ({ type: 'workFailed', error: errorMessage(error) }) as const);
      if (isWanted()) this.send(event);
    });
  }
}
