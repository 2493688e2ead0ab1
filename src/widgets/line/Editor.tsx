import type { ReactNode } from 'react';
import type { EditorProps } from '../contract.ts';
import { GapsField, SeriesEditor } from '../controls/SeriesEditor.tsx';
import type { SeriesConfig } from '../questions/series-spec.ts';

export function Editor(props: EditorProps<SeriesConfig>): ReactNode {
  return (
    <SeriesEditor {...props}>
      <GapsField {...props} />
    </SeriesEditor>
  );
}
