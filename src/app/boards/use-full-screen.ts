import { useEffect, useState } from 'react';

export interface FullScreen {
  isOn: boolean;
  toggle: () => void;
}

/**
 * The whole document goes full screen, so that menus and dialogs still show. Where the browser
 * will not, as on an iPhone, the board fills just the window.
 */
export function useFullScreen(): FullScreen {
  const [isOn, setIsOn] = useState(false);

  useEffect(() => {
    if (!isOn) return undefined;
    const follow = (): void => setIsOn(document.fullscreenElement !== null);
    document.addEventListener('fullscreenchange', follow);
    return () => {
      document.removeEventListener('fullscreenchange', follow);
      if (document.fullscreenElement) void document.exitFullscreen();
    };
  }, [isOn]);

  function toggle(): void {
    setIsOn(!isOn);
    if (isOn || !document.fullscreenEnabled) return;
    document.documentElement.requestFullscreen().catch(() => undefined);
  }

  return { isOn, toggle };
}
