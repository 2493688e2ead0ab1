import { ChartBar, ChartColumn } from 'lucide-react';
import type { ReactNode } from 'react';
import { SegmentedControl } from '../../ui/SegmentedControl.tsx';
import type { EditorProps } from '../contract.ts';
import { RankFields } from '../controls/GroupingField.tsx';
import { SeriesEditor } from '../controls/SeriesEditor.tsx';
import type { BarConfig } from './spec.ts';

const ORIENTATIONS = [
  { value: 'vertical', label: 'Vertical', icon: ChartColumn },
  { value: 'horizontal', label: 'Horizontal', icon: ChartBar },
] as const;

export function Editor(props: EditorProps<BarConfig>): ReactNode {
  const { config, onChange } = props;
  return (
    <SeriesEditor {...props} ranking={<RankFields {...props} />}>
      <SegmentedControl
        label="Orientation"
        value={config.horizontal ? 'horizontal' : 'vertical'}
        options={ORIENTATIONS}
        onChange={(it) => onChange({ horizontal: it === 'horizontal' })}
      />
    </SeriesEditor>
  );
}
