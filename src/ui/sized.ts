import type { RefCallback } from 'react';

/** Names for a box's shapes, each with a test of its width and height in em. */
type Shapes = Record<string, (width: number, height: number) => boolean>;

/**
 * Does the work of container queries, which televisions lack, for an element of the class `sized`.
 * It gets a `data-` attribute for each shape that it has, and its content may use `--cqw` and `--cqh`.
 */
export function sized(shapes: Shapes = {}): RefCallback<HTMLElement> {
  return (box) => {
    if (!box) return undefined;
    const observer = new ResizeObserver(([entry]) => {
      const { width, height } = entry!.contentRect;
      const em = parseFloat(getComputedStyle(box).fontSize);
      box.style.setProperty('--box-width', `${width}px`);
      box.style.setProperty('--box-height', `${height}px`);
      for (const [shape, fits] of Object.entries(shapes)) {
        box.toggleAttribute(`data-${shape}`, fits(width / em, height / em));
      }
    });
    observer.observe(box);
    return () => observer.disconnect();
  };
}
