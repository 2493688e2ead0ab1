import { Monitor, Moon, Sun } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { NO_VIEW } from '../../client/boards/narrowing.ts';
import { boardViewSchema } from '../../model/board.ts';
import type { ScreenSettings } from '../../model/screen.ts';
import { FieldGroup } from '../../ui/Field.tsx';
import { FormDialog } from '../../ui/FormDialog.tsx';
import { SegmentedControl } from '../../ui/SegmentedControl.tsx';
import { client } from '../state/client.ts';
import { PlaylistEditor } from './PlaylistEditor.tsx';
import type { ScreenDialogProps } from './screen-actions.ts';
import { ScreenFilter } from './ScreenFilter.tsx';

const THEMES = [
  { value: 'dark', label: 'Dark', icon: Moon },
  { value: 'light', label: 'Light', icon: Sun },
  { value: 'system', label: 'As the TV', icon: Monitor },
] as const;

export function SettingsDialog({ screen, onClose }: ScreenDialogProps): ReactNode {
  // Only what was touched is saved, so a colleague's change to another setting stays.
  const [changes, setChanges] = useState<Partial<ScreenSettings>>({});
  const { playlist, view, theme } = { ...screen, ...changes };
  const change = (more: Partial<ScreenSettings>): void => setChanges({ ...changes, ...more });

  return (
    <FormDialog
      title={`What ${screen.name} shows`}
      submitLabel="Save"
      onSubmit={(signal) =>
        client.request('update_screen', { screen: screen.id, ...changes }, { signal })
      }
      onClose={onClose}
    >
      <PlaylistEditor playlist={playlist} onChange={(it) => change({ playlist: it })} />
      <ScreenFilter
        playlist={playlist}
        view={boardViewSchema.safeParse(view).data ?? NO_VIEW}
        onChange={(it) => change({ view: it })}
      />
      <FieldGroup label="Theme">
        <SegmentedControl
          label="Theme"
          value={theme}
          options={THEMES}
          onChange={(it) => change({ theme: it })}
        />
      </FieldGroup>
    </FormDialog>
  );
}
