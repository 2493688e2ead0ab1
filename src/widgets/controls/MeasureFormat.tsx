import type { ReactNode } from 'react';
import type { NumberFormat } from '../../model/column.ts';
import type { Measure } from '../../model/query.ts';
import type { EditorProps } from '../contract.ts';
import { measureDisplay, stylesFor } from '../questions/measure.ts';
import { FormatField } from './FormatField.tsx';

/** A widget's format, which by default follows what it measures. */
export function MeasureFormat({
  config,
  columns,
  onChange,
  measure,
}: EditorProps<{ format?: NumberFormat }> & { measure: Measure }): ReactNode {
  const { type, format: natural } = measureDisplay(measure, columns);
  return (
    type === 'number' && (
      <FormatField
        value={config.format && measureDisplay(measure, columns, config.format).format}
        allowed={stylesFor(measure)}
        natural={natural}
        onChange={(format) => onChange({ format })}
      />
    )
  );
}
