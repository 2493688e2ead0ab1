import type { ReactNode } from 'react';
import type { Widget } from '../../../model/board.ts';
import { Select } from '../../../ui/Select.tsx';
import { showErrorToast } from '../../../ui/toast.ts';
import { isWidgetKind, SPECS, WIDGET_KINDS } from '../../../widgets/specs.ts';
import type { BoardEditor } from './board-editor.ts';
import { changeKind } from './widget-edits.ts';

interface KindSelectProps {
  editor: BoardEditor;
  widget: Widget;
  size?: 'sm';
  'aria-label'?: string;
}

/** Offers the kinds that draw on the same sort of source, or all if the present one is unknown. */
export function KindSelect({ editor, widget: { id, kind }, ...rest }: KindSelectProps): ReactNode {
  const known = isWidgetKind(kind) ? kind : undefined;
  const kinds = WIDGET_KINDS.filter((it) => !known || SPECS[it].needs === SPECS[known].needs);
  return (
    <Select
      value={known}
      options={kinds.map((it) => ({ value: it, label: SPECS[it].label }))}
      placeholder="Show it as…"
      onChange={(next) => void changeKind(editor, id, next).catch(showErrorToast)}
      {...rest}
    />
  );
}
