import { quote } from '../errors.ts';
import { textOf } from '../grid.ts';
import type { ReadOptions } from '../options.ts';
import type { Frame } from '../table/frame.ts';
import type { Sheet } from '../table/sheet.ts';
import type { Reshaping } from '../types.ts';
import { fillDown, fillDownOffers, withSections } from './fill-down.ts';
import { alike, stack, type Layer } from './stack.ts';
import { periodOffer, unpivot } from './unpivot.ts';

function titlesOf({ grid, header, parsed, fileName = '' }: Sheet): string[] {
  const above = grid.head(header.top ?? header.row ?? 0).map((row) => row.map(textOf).join(' '));
  const corner = textOf(grid.row(header.row ?? 0)?.[0]);
  return [...above, corner, parsed.detected.sheet ?? '', fileName];
}

function offersOf(sheets: Sheet[], options: ReadOptions): Reshaping {
  const periods = sheets.map((sheet) => periodOffer(sheet.frame, titlesOf(sheet), options));
  const offers = new Map<string, Reshaping['fillDown'][number]>();
  for (const offer of sheets.flatMap(fillDownOffers)) {
    const { blanks = 0, evident = true } = offers.get(offer.source) ?? {};
    offers.set(offer.source, {
      ...offer,
      blanks: blanks + offer.blanks,
      evident: evident && offer.evident,
    });
  }
  return { periods: periods.find(Boolean), fillDown: [...offers.values()] };
}

/** Fills labels down and turns periods into rows in each sheet, and then stacks them. */
export function reshape(
  given: [Sheet, ...Sheet[]],
  options: ReadOptions,
  stackColumn?: string,
): { frame: Frame; sheets: [Sheet, ...Sheet[]]; reshaping: Reshaping } {
  const layers = given.map((sheet): Layer & { sheet: Sheet } => {
    const filled = fillDown(
      withSections(sheet),
      options.fillDown?.filter((it) => it !== sheet.sections?.source),
    );
    const frame = options.unpivot ? unpivot(filled, titlesOf(sheet), options) : filled;
    return { sheet, name: sheet.name ?? '', frame };
  });
  const [first = layers[0]!, ...others] = options.sheets === 'all' ? alike(layers) : layers;
  const taken = [first, ...others];
  const sheets: [Sheet, ...Sheet[]] = [first.sheet, ...others.map(({ sheet }) => sheet)];
  const frame = stackColumn === undefined ? first.frame : stack(taken, stackColumn);

  const unlike = layers.filter((layer) => !taken.includes(layer)).map(({ name }) => quote(name));
  if (unlike.length > 0) {
    const message = `Left out ${unlike.join(', ')}, whose columns are not like the other sheets'.`;
    frame.notices.unshift({ code: 'other-table', message, option: 'sheets' });
  }
  return { frame, sheets, reshaping: offersOf(sheets, options) };
}
