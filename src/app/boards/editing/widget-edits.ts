import { columnsOf } from '../../../client/boards/question.ts';
import {
  describeWidget,
  isAutomaticTitle,
  widgetTitle,
} from '../../../client/boards/widget-title.ts';
import { liveDataset } from '../../../client/datasets/live-dataset.ts';
import { MAX_TITLE_LENGTH, type Widget } from '../../../model/board.ts';
import type { Column } from '../../../model/column.ts';
import { newId } from '../../../model/id.ts';
import { showUndoToast } from '../../../ui/toast.ts';
import type { ConfigPatch } from '../../../widgets/contract.ts';
import { namesMetrics, withFirstMetric } from '../../../widgets/metrics/in-widgets.ts';
import { isWidgetKind, SPECS, type WidgetKind } from '../../../widgets/specs.ts';
import { newWidget } from '../../../widgets/starter/new-widget.ts';
import { workspaceIdAtom } from '../../accounts/workspace-atoms.ts';
import { datasetsAtom } from '../../datasets/dataset-atoms.ts';
import { listedColumnsAtom, listedMetricsAtom } from '../../datasets/listed.ts';
import { client } from '../../state/client.ts';
import { store } from '../../state/store.ts';
import { resolveLayout, type Placed } from '../layout.ts';
import { freePlace, minSizeOf, moveByStep, resizeByStep, type Step } from './arrange.ts';
import type { BoardEditor, SideEffect } from './board-editor.ts';
import {
  configForDataset,
  configForKind,
  freshConfig,
  isUnrelated,
  type DatasetSample,
} from './retarget.ts';

const SAMPLE_ROWS = 300;
/** A sample only improves a first guess, which is not worth waiting for more rows than this. */
const MOST_AWAITED_ROWS = 5000;

async function loadSample(datasetId: string | null): Promise<DatasetSample> {
  const listed = store.get(datasetsAtom).get(datasetId ?? '');
  if (!listed) return { columns: [], sample: [] };
  const { id, columns, row_count } = listed;
  const dataset = liveDataset(client, id);
  const metrics = store.get(listedMetricsAtom(id));
  if (!dataset.state.peek().dataset && row_count > MOST_AWAITED_ROWS)
    return { columns, metrics, sample: [] };
  const result = await dataset.query({ kind: 'rows', offset: 0, limit: SAMPLE_ROWS });
  return { columns, metrics, sample: result.kind === 'rows' ? result.rows : [] };
}

function shownColumns({ dataset_id }: Widget): readonly Column[] | undefined {
  return columnsOf(client, dataset_id) ?? store.get(listedColumnsAtom(dataset_id));
}

/** Resolves with the new widget's id. */
export async function addWidget(
  editor: BoardEditor,
  kind: WidgetKind,
  datasetId: string | null,
): Promise<string> {
  const dataset_id = SPECS[kind].needs === 'dataset' ? datasetId : null;
  const { columns, sample, metrics } = await loadSample(dataset_id);
  const draft = withFirstMetric(newWidget(kind, columns, sample), columns, metrics);
  const id = newId();
  editor.add({
    ...draft,
    ...freePlace(resolveLayout(editor.widgets.values()), draft),
    id,
    title: draft.title.slice(0, MAX_TITLE_LENGTH),
    workspace_id: store.get(workspaceIdAtom),
    board_id: editor.boardId,
    dataset_id,
    file_id: null,
    storage_key: null,
  });
  return id;
}

export function duplicateWidget(editor: BoardEditor, widget: Widget): string {
  const layout = resolveLayout(editor.widgets.values());
  const row = layout.find(({ id }) => id === widget.id)?.y;
  const id = newId();
  editor.add({ ...widget, ...freePlace(layout, widget, row), id });
  return id;
}

export function deleteWidget(editor: BoardEditor, widget: Widget): void {
  editor.delete(widget);
  showUndoToast(
    `Deleted “${widgetTitle(widget, shownColumns(widget), store.get(listedMetricsAtom(widget.dataset_id)))}”`,
    () => editor.restore(widget),
  );
}

/**
 * Stores the layout that came of moving or resizing one widget among `stored`. The others only
 * make way, so a colleague who has moved one of them meanwhile keeps it where they put it.
 */
export function arrangeWidgets(
  editor: BoardEditor,
  id: string,
  stored: ReadonlyMap<string, Widget>,
  layout: readonly Placed[],
): void {
  const shown = resolveLayout(stored.values()).find((it) => it.id === id);
  const wanted = layout.find((it) => it.id === id);
  if (!shown || !wanted) return;
  const isResized = wanted.w !== shown.w || wanted.h !== shown.h;
  if (!isResized && wanted.x === shown.x && wanted.y === shown.y) return;

  const madeWay = layout.flatMap((item): SideEffect[] => {
    const was = stored.get(item.id);
    if (!was || was.y === item.y || (item === wanted && !isResized)) return [];
    return [{ id: item.id, set: { x: was.x, y: item.y }, expected: { x: was.x, y: was.y } }];
  });
  const { x, y, w, h } = wanted;
  editor.patch(id, isResized ? { w, h } : { x, y }, madeWay);
}

/** Returns where the widget ends up. */
export function stepWidget(
  editor: BoardEditor,
  id: string,
  action: 'move' | 'resize',
  step: Step,
): Placed | undefined {
  const stored = editor.widgets;
  const shown = resolveLayout(stored.values());
  const widget = shown.find((it) => it.id === id);
  if (!widget) return undefined;
  const layout =
    action === 'move'
      ? moveByStep(shown, widget, step)
      : resizeByStep(shown, widget, step, minSizeOf(widget.kind));
  arrangeWidgets(editor, id, stored, layout);
  return layout.find((it) => it.id === id);
}

type Reconfiguration = Partial<Pick<Widget, 'kind' | 'dataset_id' | 'file_id' | 'w' | 'h'>> & {
  config?: ConfigPatch;
};

/** A title that nobody has typed over goes on describing the widget. */
export function configureWidget(
  editor: BoardEditor,
  widget: Widget,
  patch: Reconfiguration,
  columns = shownColumns(widget),
): void {
  // Once the title is written afresh, it no longer matters what the columns were called.
  const settled = widget.config.titleColumns
    ? { ...patch, config: { ...patch.config, titleColumns: null } }
    : patch;
  const changed = { ...widget, ...settled, config: { ...widget.config, ...settled.config } };
  // A metric can be renamed, so a widget that shows one is titled afresh whenever it is drawn.
  const title = namesMetrics(changed) ? '' : describeWidget(changed, columns);
  const retitle = { id: widget.id, set: { title }, expected: { title: widget.title } };
  editor.patch(
    widget.id,
    settled,
    hasAutomaticTitle(widget) && title !== undefined && title !== widget.title ? [retitle] : [],
  );
}

function hasAutomaticTitle(widget: Widget): boolean {
  const columns = shownColumns(widget);
  const shown = widget.title && widgetTitle(widget, columns ?? null);
  return isAutomaticTitle(shown, describeWidget(widget, columns) ?? '');
}

export async function changeDataset(
  editor: BoardEditor,
  id: string,
  datasetId: string,
): Promise<void> {
  const source = await loadSample(datasetId);
  const widget = editor.widgets.get(id);
  if (!widget || !isWidgetKind(widget.kind)) return;
  const old = shownColumns(widget);
  // Under a title that someone typed, it never becomes a different question.
  const startsAfresh =
    old && (!widget.title || hasAutomaticTitle(widget)) && isUnrelated(widget, old, source.columns);
  const config = startsAfresh
    ? freshConfig({ ...widget, kind: widget.kind }, source)
    : configForDataset(widget, old, source.columns);
  configureWidget(editor, widget, { dataset_id: datasetId, config }, source.columns);
}

export async function changeKind(editor: BoardEditor, id: string, kind: WidgetKind): Promise<void> {
  const source = await loadSample(editor.widgets.get(id)?.dataset_id ?? null);
  const widget = editor.widgets.get(id);
  if (!widget) return;
  const { needs, minSize } = SPECS[kind];
  configureWidget(editor, widget, {
    kind,
    config: configForKind(widget, kind, source),
    // A screen may read whatever its widgets refer to, so none keeps a source that it does not show.
    dataset_id: needs === 'dataset' ? widget.dataset_id : null,
    file_id: needs === 'image' ? widget.file_id : null,
    ...(widget.w < minSize.w && { w: minSize.w }),
    ...(widget.h < minSize.h && { h: minSize.h }),
  });
}
