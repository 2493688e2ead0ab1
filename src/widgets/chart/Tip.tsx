import type { ReactNode } from 'react';
import styles from './chart.module.css';

export interface TipLine {
  label: string;
  value: string;
  colour?: string;
}

export function Swatch({ colour }: { colour: string }): ReactNode {
  return <span className={styles.swatch} style={{ background: colour }} />;
}

/** A live region, so that stepping through marks with the arrow keys reads each one out. */
export function Tip({
  title,
  lines,
  pins,
}: {
  title?: string;
  lines: TipLine[];
  pins?: string[];
}): ReactNode {
  return (
    <div className={styles.tip} role="status">
      {title && <strong className="truncate">{title}</strong>}
      {lines.map(({ label, value, colour }, index) => (
        <p key={index}>
          {colour && <Swatch colour={colour} />}
          <span className="truncate">{label}</span>
          <b>{value}</b>
        </p>
      ))}
      {pins?.map((text, index) => (
        <p key={index} className={styles.pin}>
          {text}
        </p>
      ))}
    </div>
  );
}
