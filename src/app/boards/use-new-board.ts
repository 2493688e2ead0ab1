import { useAtomValue } from 'jotai';
import { useState } from 'react';
import { useLocation } from 'wouter';
import { MAX_TITLE_LENGTH, type Board, type Widget } from '../../model/board.ts';
import { errorMessage } from '../../ui/error-message.ts';
import { showErrorToast } from '../../ui/toast.ts';
import { workspaceIdAtom } from '../accounts/workspace-atoms.ts';
import { createBoard } from './board-actions.ts';
import { boardsByNameAtom } from './board-atoms.ts';

interface NewBoard {
  isCreating: boolean;
  create: () => void;
  duplicate: (board: Board, widgets: Iterable<Widget>) => void;
}

/** Room for " copy 99". */
const STEM_LENGTH = MAX_TITLE_LENGTH - 8;

/** Makes a board under a name that is not taken, and opens it. */
export function useNewBoard(): NewBoard {
  const workspaceId = useAtomValue(workspaceIdAtom);
  const taken = new Set(useAtomValue(boardsByNameAtom).map(({ name }) => name));
  const [, navigate] = useLocation();
  const [isCreating, setIsCreating] = useState(false);

  function freeName(wanted: string): string {
    let name = wanted;
    for (let number = 2; taken.has(name); number++) name = `${wanted} ${number}`;
    return name;
  }

  async function open(creation: Promise<string>): Promise<void> {
    setIsCreating(true);
    try {
      navigate(`/boards/${await creation}`);
    } catch (error) {
      showErrorToast('The board was not created', { description: errorMessage(error) });
    }
    setIsCreating(false);
  }

  return {
    isCreating,
    create: () => void open(createBoard(workspaceId, freeName('Untitled board'))),
    duplicate(board, widgets) {
      const name = freeName(`${board.name.slice(0, STEM_LENGTH)} copy`);
      const copies = [...widgets].map((widget) => ({ ...widget, id: undefined }));
      void open(createBoard(workspaceId, name, copies, board.default_view));
    },
  };
}
