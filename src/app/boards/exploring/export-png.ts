import { download } from '../../../ui/download.ts';
import { embeddedFonts } from './embedded-fonts.ts';

/** Buttons, and whatever a chart shows under the pointer. */
const LEFT_OUT =
  '[data-chrome], .recharts-tooltip-wrapper, .recharts-tooltip-cursor, .recharts-active-dot';

const SVG_PROPERTIES = [
  'fill',
  'fill-opacity',
  'stroke',
  'stroke-width',
  'stroke-dasharray',
  'stroke-linecap',
  'stroke-linejoin',
  'vector-effect',
  'paint-order',
  'opacity',
  'stop-color',
  'font-size',
  'font-weight',
];

/** The widget as it looks, sharp enough for a slide. */
export async function exportPng(figure: HTMLElement, name: string): Promise<void> {
  const still = stillOf(figure);
  try {
    const { toBlob } = await import('html-to-image');
    const fontEmbedCSS = await embeddedFonts();
    const blob = await toBlob(still, {
      pixelRatio: 2,
      style: { position: 'static' },
      fontEmbedCSS,
    });
    if (!blob) throw new Error('The browser could not draw the picture.');
    download(blob, `${name}.png`);
  } finally {
    still.remove();
  }
}

/** A copy out of sight, which live data leaves alone while it is being drawn. */
function stillOf(figure: HTMLElement): HTMLElement {
  const still = figure.cloneNode(true) as HTMLElement;
  for (const element of still.querySelectorAll(LEFT_OUT)) element.remove();
  Object.assign(still, { inert: true, ariaHidden: 'true' });
  Object.assign(still.style, {
    position: 'fixed',
    right: '200vw',
    width: `${figure.offsetWidth}px`,
    height: `${figure.offsetHeight}px`,
  });
  document.body.append(still);
  unscroll(still);

  // html-to-image copies an SVG without the style sheets that paint it.
  for (const shape of still.querySelectorAll<SVGElement>('svg *')) {
    const painted = getComputedStyle(shape);
    for (const property of SVG_PROPERTIES) {
      shape.style.setProperty(property, painted.getPropertyValue(property));
    }
  }
  return still;
}

/** Nobody can scroll a picture, so it grows to hold what would have to be scrolled to. */
function unscroll(still: HTMLElement): void {
  for (const element of still.querySelectorAll<HTMLElement>('div')) {
    if (!getComputedStyle(element).overflow.includes('auto')) continue;
    element.style.overflow = 'hidden';
    still.style.width = `${still.offsetWidth + element.scrollWidth - element.clientWidth}px`;
    still.style.height = `${still.offsetHeight + element.scrollHeight - element.clientHeight}px`;
  }
}
