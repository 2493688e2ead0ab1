import { useAtomValue } from 'jotai';
import {
  Bell,
  ChartSpline,
  Copy,
  CopyPlus,
  Database,
  Ellipsis,
  FileSpreadsheet,
  ImageDown,
  List,
  Maximize2,
  MessageSquarePlus,
  Palette,
  Pencil,
  Pin,
  Rows3,
  Trash2,
} from 'lucide-react';
import { useState, type ReactNode, type RefObject } from 'react';
import { useLocation } from 'wouter';
import { isChartOverTime } from '../../client/boards/notes.ts';
import type { Drawing } from '../../client/boards/widget-state.ts';
import type { AlertRule } from '../../model/alert.ts';
import type { Widget } from '../../model/board.ts';
import type { Column } from '../../model/column.ts';
import type { Filter } from '../../model/filter.ts';
import { errorMessage } from '../../ui/error-message.ts';
import { IconButton } from '../../ui/IconButton.tsx';
import { Menu, MenuItem, MenuSeparator } from '../../ui/Menu.tsx';
import { showErrorToast } from '../../ui/toast.ts';
import { summaryOf } from '../../widgets/results/groups.ts';
import { AlertDialog } from '../alerts/AlertDialog.tsx';
import { ruleFromWidget } from '../alerts/from-widget.ts';
import { ValueOrderDialog } from '../datasets/columns/ValueOrderDialog.tsx';
import { noteFromMark } from '../notes/from-mark.ts';
import { NoteForm, type NoteDraft } from '../notes/NoteForm.tsx';
import { NotesDialog } from '../notes/NotesDialog.tsx';
import { client } from '../state/client.ts';
import { boardsAtom } from './board-atoms.ts';
import { useBoard } from './board-context.ts';
import { CopyToBoard } from './editing/CopyToBoard.tsx';
import { TrackWidget } from './editing/TrackWidget.tsx';
import { deleteWidget, duplicateWidget } from './editing/widget-edits.ts';
import { exportCsv } from './exploring/export-csv.ts';
import { exportPng } from './exploring/export-png.ts';
import type { Drill } from './exploring/RowsDialog.tsx';

interface WidgetMenuProps {
  widget: Widget;
  title: string;
  /** Absent while the widget is loading or has a problem. */
  drawing: Drawing | undefined;
  drill: Drill | undefined;
  box: RefObject<HTMLElement | null>;
  /** The mark that was clicked in it. */
  picked: Filter | undefined;
  isEnlarged?: boolean;
  onComment: () => void;
}

function report(error: unknown): void {
  showErrorToast('Nothing was exported', { description: errorMessage(error) });
}

/** The text columns that it groups or sorts by. A leaderboard goes by rank alone. */
function categoriesOf({ kind, queries: { main }, columns }: Drawing): Column[] {
  if (kind === 'leaderboard') return [];
  const ids =
    main?.kind === 'summary'
      ? [...main.groupBy, main.inner].map((it) => it?.column)
      : [main?.kind === 'points' && main.series, main?.kind === 'rows' && main.sort?.[0]?.column];
  return columns.filter(({ id, type }) => type === 'text' && ids.includes(id));
}

export function WidgetMenu(props: WidgetMenuProps): ReactNode {
  const { widget, title, drawing, drill, box, picked, isEnlarged, onComment } = props;
  const { editor, openPanel, showRows, enlarge } = useBoard();
  const [, navigate] = useLocation();
  const { id, dataset_id: datasetId } = widget;
  const [alertRule, startAlert] = useState<AlertRule>();
  const [note, startNote] = useState<NoteDraft>();
  const [showsNotes, showNotes] = useState(false);
  const hasTimeAxis = drawing && isChartOverTime(drawing.kind, drawing.results);
  const [isTracking, setTracking] = useState(false);
  const [isCopying, setCopying] = useState(false);
  const [ordered, order] = useState<Column>();
  const hasOtherBoards = useAtomValue(boardsAtom).size > 1;
  const categories = drawing ? categoriesOf(drawing) : [];

  function savePicture(): void {
    const figure = box.current?.querySelector('figure');
    if (figure) exportPng(figure, title).catch(report);
  }

  const menu = (
    <Menu trigger={<IconButton icon={Ellipsis} size="sm" label={`Options for ${title}`} />}>
      {!isEnlarged && (
        <MenuItem icon={Maximize2} onSelect={() => enlarge(id)}>
          Enlarge
        </MenuItem>
      )}
      <MenuItem icon={MessageSquarePlus} onSelect={onComment}>
        Comment…
      </MenuItem>
      {hasTimeAxis && editor && (
        <MenuItem
          icon={Pin}
          onSelect={() =>
            startNote(noteFromMark(picked, summaryOf(drawing.results), client.readClock()))
          }
        >
          Pin a note…
        </MenuItem>
      )}
      {drawing && summaryOf(drawing.results)?.notes && (
        <MenuItem icon={List} onSelect={() => showNotes(true)}>
          All notes…
        </MenuItem>
      )}
      <MenuSeparator />
      {editor && (
        <>
          <MenuItem icon={Pencil} onSelect={() => openPanel({ kind: 'widget', id })}>
            Edit
          </MenuItem>
          <MenuItem
            icon={Copy}
            onSelect={() => openPanel({ kind: 'widget', id: duplicateWidget(editor, widget) })}
          >
            Duplicate
          </MenuItem>
          {hasOtherBoards && (
            <MenuItem icon={CopyPlus} onSelect={() => setCopying(true)}>
              Copy to a board…
            </MenuItem>
          )}
          {categories.map((column) => (
            <MenuItem key={column.id} icon={Palette} onSelect={() => order(column)}>
              {categories.length > 1
                ? `Order and colours of ${column.name}…`
                : 'Order and colours…'}
            </MenuItem>
          ))}
          {datasetId && drawing && (
            <MenuItem icon={Bell} onSelect={() => startAlert(ruleFromWidget(drawing))}>
              Alert me…
            </MenuItem>
          )}
          {drawing?.kind === 'number' && (
            <MenuItem icon={ChartSpline} onSelect={() => setTracking(true)}>
              Track over time…
            </MenuItem>
          )}
          <MenuSeparator />
        </>
      )}
      {drill && (
        <MenuItem icon={Rows3} onSelect={() => showRows(drill)}>
          Show rows
        </MenuItem>
      )}
      {datasetId && (
        <MenuItem icon={Database} onSelect={() => navigate(`/datasets/${datasetId}`)}>
          Open dataset
        </MenuItem>
      )}
      {datasetId && drawing && (
        <MenuItem
          icon={FileSpreadsheet}
          onSelect={() => void exportCsv(datasetId, drawing, title).catch(report)}
        >
          Export as CSV
        </MenuItem>
      )}
      <MenuItem icon={ImageDown} disabled={!drawing} onSelect={savePicture}>
        Export as PNG
      </MenuItem>
      {editor && (
        <>
          <MenuSeparator />
          <MenuItem icon={Trash2} danger onSelect={() => deleteWidget(editor, widget)}>
            Delete
          </MenuItem>
        </>
      )}
    </Menu>
  );
  return (
    <>
      {menu}
      {isCopying && <CopyToBoard widget={widget} title={title} onClose={() => setCopying(false)} />}
      {datasetId && ordered && (
        <ValueOrderDialog datasetId={datasetId} column={ordered} onClose={() => order(undefined)} />
      )}
      {datasetId && note && (
        <NoteForm datasetId={datasetId} start={note} onClose={() => startNote(undefined)} />
      )}
      {datasetId && showsNotes && (
        <NotesDialog datasetId={datasetId} onClose={() => showNotes(false)} />
      )}
      {datasetId && alertRule && (
        <AlertDialog
          datasetId={datasetId}
          start={{ rule: alertRule, widget: id }}
          onClose={() => startAlert(undefined)}
        />
      )}
      {datasetId && editor && isTracking && (
        <TrackWidget
          editor={editor}
          widget={widget}
          datasetId={datasetId}
          range={drawing && summaryOf(drawing.results)?.period && drawing.scope.range}
          onClose={() => setTracking(false)}
        />
      )}
    </>
  );
}
