import { useAtomValue } from 'jotai';
import { ArrowDown, ArrowUp, X } from 'lucide-react';
import type { ReactNode } from 'react';
import {
  BOARD_SECONDS,
  DEFAULT_BOARD_SECONDS,
  MAX_PLAYLIST_BOARDS,
  type PlaylistEntry,
} from '../../model/screen.ts';
import { FieldGroup } from '../../ui/Field.tsx';
import { IconButton } from '../../ui/IconButton.tsx';
import { NumberInput } from '../../widgets/controls/NumberInput.tsx';
import { Select } from '../../ui/Select.tsx';
import { boardsAtom, boardsByNameAtom } from '../boards/board-atoms.ts';
import styles from './PlaylistEditor.module.css';

interface PlaylistEditorProps {
  playlist: PlaylistEntry[];
  onChange: (playlist: PlaylistEntry[]) => void;
}

export function PlaylistEditor({ playlist, onChange }: PlaylistEditorProps): ReactNode {
  const boards = useAtomValue(boardsAtom);
  const unused = useAtomValue(boardsByNameAtom)
    .filter(({ id }) => !playlist.some(({ board }) => board === id))
    .map(({ id, name }) => ({ value: id, label: name }));

  function renderEntry(entry: PlaylistEntry, index: number): ReactNode {
    const name = boards.get(entry.board)?.name ?? 'A deleted board';
    const others = playlist.toSpliced(index, 1);
    const moveTo = (place: number): void => onChange(others.toSpliced(place, 0, entry));
    return (
      <li key={entry.board}>
        <span className="truncate">{name}</span>
        <NumberInput
          integer
          required
          size="sm"
          format={{ style: 'duration' }}
          {...BOARD_SECONDS}
          aria-label={`Seconds for ${name}`}
          value={entry.seconds}
          onChange={(seconds) =>
            seconds !== null && onChange(playlist.with(index, { ...entry, seconds }))
          }
        />
        <span className={styles.unit}>s</span>
        <IconButton
          size="sm"
          icon={ArrowUp}
          label={`Move ${name} up`}
          disabled={index === 0}
          onClick={() => moveTo(index - 1)}
        />
        <IconButton
          size="sm"
          icon={ArrowDown}
          label={`Move ${name} down`}
          disabled={index === others.length}
          onClick={() => moveTo(index + 1)}
        />
        <IconButton size="sm" icon={X} label={`Remove ${name}`} onClick={() => onChange(others)} />
      </li>
    );
  }

  return (
    <FieldGroup label="Playlist">
      {playlist.length > 0 && <ol className={styles.entries}>{playlist.map(renderEntry)}</ol>}
      <Select
        aria-label="Add a board"
        placeholder={unused.length > 0 ? 'Add a board…' : 'There are no other boards'}
        disabled={unused.length === 0 || playlist.length >= MAX_PLAYLIST_BOARDS}
        value={undefined}
        options={unused}
        onChange={(board) => onChange([...playlist, { board, seconds: DEFAULT_BOARD_SECONDS }])}
      />
    </FieldGroup>
  );
}
