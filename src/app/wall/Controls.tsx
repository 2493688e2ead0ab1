import { ChevronLeft, ChevronRight, Maximize, Pause, Play } from 'lucide-react';
import { useEffect, useEffectEvent, type ReactNode } from 'react';
import styles from './Show.module.css';
import type { Rotation } from './use-rotation.ts';

function toggleFullScreen(): void {
  const change = document.fullscreenElement
    ? document.exitFullscreen()
    : document.documentElement.requestFullscreen();
  change.catch(console.warn);
}

/** The keys always work; the buttons appear only while someone moves a pointer. */
export function Controls({
  rotation,
  isShown,
}: {
  rotation: Rotation;
  isShown: boolean;
}): ReactNode {
  const { step, togglePause, isPaused } = rotation;
  const actions = [
    {
      label: 'Previous board',
      icon: ChevronLeft,
      keys: ['ArrowLeft', 'ArrowUp'],
      act: () => step(-1),
    },
    {
      label: isPaused ? 'Resume' : 'Pause',
      icon: isPaused ? Play : Pause,
      keys: [' ', 'MediaPlayPause'],
      act: togglePause,
    },
    {
      label: 'Next board',
      icon: ChevronRight,
      keys: ['ArrowRight', 'ArrowDown'],
      act: () => step(1),
    },
    ...(document.fullscreenEnabled
      ? [{ label: 'Full screen', icon: Maximize, keys: ['f'], act: toggleFullScreen }]
      : []),
  ];

  const onKey = useEffectEvent((event: KeyboardEvent) => {
    const action = actions.find(({ keys }) => keys.includes(event.key));
    if (!action || event.altKey || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    action.act();
  });
  useEffect(() => {
    const listener = (event: KeyboardEvent): void => onKey(event);
    addEventListener('keydown', listener);
    return () => removeEventListener('keydown', listener);
  }, []);

  return (
    <div className={styles.controls} hidden={!isShown}>
      {actions.map(({ label, icon: Icon, keys, act }) => (
        <button key={keys[0]} type="button" aria-label={label} title={label} onClick={act}>
          <Icon aria-hidden />
        </button>
      ))}
    </div>
  );
}
