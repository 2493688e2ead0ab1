import { useAtomValue } from 'jotai';
import { useEffect, useEffectEvent, useState } from 'react';
import {
  featuredSlidesAtom,
  playlistSlidesAtom,
  presentedSlidesAtom,
  type Slide,
} from './slides.ts';

export interface Rotation {
  /** The slides that take turns. */
  slides: Slide[];
  shown?: Slide;
  /** Drawn out of sight. It takes over when `reveal` is called. */
  coming?: Slide;
  /** Whether the shown slide's time is running. */
  isTimed: boolean;
  isPaused: boolean;
  reveal: () => void;
  step: (by: number) => void;
  togglePause: () => void;
}

export function useRotation(isFeaturing: boolean, isPresenting: boolean): Rotation {
  const playlist = useAtomValue(playlistSlidesAtom);
  const featured = useAtomValue(featuredSlidesAtom);
  const presented = useAtomValue(presentedSlidesAtom);
  const [wantedKey, setWantedKey] = useState<string>();
  const [shownKey, setShownKey] = useState<string>();
  const [isPaused, setPaused] = useState(false);

  // A board has no slides until its results have come, and so sits out.
  const usual = isFeaturing && featured.length > 0 ? featured : playlist;
  const slides = isPresenting && presented.length > 0 ? presented : usual;
  const wanted = slides.find(({ key }) => key === wantedKey) ?? slides[0];
  const shown =
    [...playlist, ...featured, ...presented].find(({ key }) => key === shownKey) ?? wanted;
  if (wanted?.key !== wantedKey) setWantedKey(wanted?.key);
  if (shown?.key !== shownKey) setShownKey(shown?.key);
  const coming = wanted?.key === shown?.key ? undefined : wanted;

  function step(by: number): void {
    const index = slides.findIndex(({ key }) => key === wanted?.key);
    setWantedKey(slides.at((index + by) % slides.length)?.key);
  }

  const isTimed = slides.length > 1 && !isPaused && !coming;
  const seconds = shown?.seconds;
  const advance = useEffectEvent(() => step(1));
  useEffect(() => {
    if (!isTimed || !seconds) return undefined;
    const timer = setTimeout(() => advance(), seconds * 1000);
    return () => clearTimeout(timer);
  }, [isTimed, seconds, shownKey]);

  return {
    slides,
    shown,
    coming,
    isTimed,
    isPaused,
    step,
    reveal: () => setShownKey(wantedKey),
    togglePause: () => setPaused(!isPaused),
  };
}
