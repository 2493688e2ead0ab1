import { ChevronDown } from 'lucide-react';
import type { ReactNode } from 'react';
import { placesOf, type Cycle } from '../../model/cycle.ts';
import { Button } from '../../ui/Button.tsx';
import { Checkbox } from '../../ui/Checkbox.tsx';
import { Popover } from '../../ui/Popover.tsx';
import { CYCLE_NAMES, formatPlace } from '../labels/format-cycle.ts';
import styles from './controls.module.css';

interface PlacesPickerProps {
  cycle: Cycle;
  places: number[];
  onChange: (places: number[]) => void;
}

/** Some weekdays, hours or months. */
export function PlacesPicker({ cycle, places, onChange }: PlacesPickerProps): ReactNode {
  const all = placesOf(cycle);
  const trigger = (
    <Button className={styles.picker}>
      <span className="truncate">
        {places.map((place) => formatPlace(place, cycle)).join(', ') || 'None'}
      </span>
      <ChevronDown aria-hidden />
    </Button>
  );
  return (
    <Popover label={`By ${CYCLE_NAMES[cycle]}`} width={180} trigger={trigger}>
      <div className={styles.choices}>
        {all.map((place) => (
          <Checkbox
            key={place}
            label={formatPlace(place, cycle)}
            checked={places.includes(place)}
            onChange={(checked) =>
              onChange(all.filter((it) => (it === place ? checked : places.includes(it))))
            }
          />
        ))}
      </div>
    </Popover>
  );
}
