// Who is presenting is said in the workspace's room. What they look at is said in the board's, where
// it shares the cursors' messages.
import { atom } from 'jotai';
import * as z from 'zod/mini';
import { boardViewSchema, type BoardView } from '../../model/board.ts';
import { workspaceIdAtom } from '../accounts/workspace-atoms.ts';
import { peerSignal, type PeerValue } from '../presence/peer-signal.ts';

const presentationSchema = z.object({ board: z.uuid(), startedAt: z.number() });
export type Presentation = z.infer<typeof presentationSchema>;

export const presentations = peerSignal('presentation', presentationSchema);

export const stages = peerSignal(
  'stage',
  z.object({ view: boardViewSchema, enlarged: z.optional(z.string()) }),
);

/** Boards are laid out differently on a phone, so places are given as shares of a widget. */
const spotSchema = z.object({ widget: z.string(), x: z.number(), y: z.number() });
export type Spot = z.infer<typeof spotSchema>;

/** What is at the top of the window. It is absent at the top of the board. */
export const scrolls = peerSignal('scroll', spotSchema);
export const pointers = peerSignal('pointer', spotSchema);

/** This tab's own. */
export const ownPresentationAtom = atom<Presentation | undefined>(undefined);
export const isPresentingAtom = atom((get) => get(ownPresentationAtom) !== undefined);

/** What a screen that is taken along should show. */
export const ownStageAtom = atom<
  { board: string; view: BoardView; widget?: string; enlarged: boolean } | undefined
>(undefined);

/** Another tab's. Whoever began last has the floor. */
export const presenterAtom = atom((get): PeerValue<Presentation> | undefined => {
  const all = get(presentations.atom(get(workspaceIdAtom)));
  return all.toSorted((a, b) => b.value.startedAt - a.value.startedAt)[0];
});

/** The `startedAt` of the one that is followed, which so outlasts a break in the presenter's connection. */
export const followedAtom = atom<number | undefined>(undefined);

/** The tab that this one is following at present. */
export const leaderAtom = atom((get): string | undefined => {
  const presenter = get(presenterAtom);
  return presenter && presenter.value.startedAt === get(followedAtom)
    ? presenter.peer.key
    : undefined;
});
