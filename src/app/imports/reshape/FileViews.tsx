import { useState, type ReactNode } from 'react';
import type { Misfit } from '../../../formats/types.ts';
import { formatNumber } from '../../../model/format.ts';
import { Tabs } from '../../../ui/Tabs.tsx';
import { countMisfits, Misfits } from './Misfits.tsx';
import type { ReshapeProps } from './props.ts';
import { SavedSheet } from './SavedSheet.tsx';

type View = 'stored' | 'saved' | 'misfits';

/** The file as it will be stored, which `children` shows, as it was saved, and its misfits. */
export function FileViews({
  children,
  ...props
}: ReshapeProps & { children: ReactNode }): ReactNode {
  const [view, setView] = useState<View>('stored');
  const [touched, setTouched] = useState<Misfit[]>([]);
  const count = countMisfits(props.table);
  const tabs: { value: View; label: string }[] = [
    { value: 'stored', label: 'As it will be stored' },
    { value: 'saved', label: 'As it was saved' },
  ];
  if (count > 0 || view === 'misfits' || props.choices.options.corrections?.length) {
    tabs.push({ value: 'misfits', label: `Values that do not fit (${formatNumber(count)})` });
  }

  return (
    <Tabs label="Views of the file" value={view} tabs={tabs} onChange={setView}>
      {view === 'stored' && children}
      {view === 'saved' && <SavedSheet {...props} />}
      {view === 'misfits' && (
        <Misfits {...props} touched={touched} onTouch={(it) => setTouched([...touched, it])} />
      )}
    </Tabs>
  );
}
