import { useEffect, useState, type ReactNode } from 'react';
import styles from './Pairing.module.css';

export function QrCode({ text }: { text: string }): ReactNode {
  const [modules, setModules] = useState<boolean[][]>([]);
  useEffect(() => {
    // A paired screen never needs the library.
    import('uqr').then(({ encode }) => setModules(encode(text, { border: 3 }).data), console.warn);
  }, [text]);

  const squares = modules.flatMap((row, y) =>
    row.map((isDark, x) => (isDark ? `M${x} ${y}h1v1h-1z` : '')),
  );
  return (
    <svg
      role="img"
      aria-label="QR code"
      className={styles.qr}
      viewBox={`0 0 ${modules.length} ${modules.length}`}
      data-theme="light"
    >
      <path d={squares.join('')} />
    </svg>
  );
}
