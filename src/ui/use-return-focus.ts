import { useEffect, useState, type RefObject } from 'react';

/** A menu's item is gone by the time its dialog closes, so the menu's button stands in for it. */
function findOpener(): Element | null {
  const menuButtonId = document.activeElement
    ?.closest('[role=menu]')
    ?.getAttribute('aria-labelledby');
  return menuButtonId ? document.getElementById(menuButtonId) : document.activeElement;
}

/** When the component unmounts with the focus inside it, gives the focus back to its opener. */
export function useReturnFocus(box: RefObject<HTMLElement | null>): void {
  const [opener] = useState(findOpener);
  useEffect(() => {
    const giveBack = (): void => {
      const focusWasLost = !box.current && document.activeElement === document.body;
      if (focusWasLost && opener instanceof HTMLElement) opener.focus({ preventScroll: true });
    };
    return () => queueMicrotask(giveBack);
  }, [box, opener]);
}
