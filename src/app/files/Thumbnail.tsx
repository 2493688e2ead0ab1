import { File, FileImage, FileSpreadsheet, FileText, type LucideIcon } from 'lucide-react';
import { useEffect, useRef, useState, type ReactNode } from 'react';
import { isImage, type StoredFile } from '../../model/file.ts';
import styles from './Files.module.css';
import { useFileUrl } from './use-file-url.ts';

/** Storage does not scale pictures, so a larger one is not worth fetching for a thumbnail. */
const MAX_BYTES = 3 * 1024 * 1024;

function iconOf(file: StoredFile): LucideIcon {
  if (isImage(file)) return FileImage;
  if (file.import_id || /csv|sheet|excel|json|separated/.test(file.type)) return FileSpreadsheet;
  return /^text\/|pdf/.test(file.type) ? FileText : File;
}

export function IconTile({ icon: Icon }: { icon: LucideIcon }): ReactNode {
  return (
    <span className={styles.tile}>
      <Icon aria-hidden />
    </span>
  );
}

/** A small picture, loaded once it scrolls into view, or else an icon. */
export function Thumbnail({ file }: { file: StoredFile }): ReactNode {
  return isImage(file) && file.size <= MAX_BYTES ? (
    <Picture storageKey={file.storage_key} />
  ) : (
    <IconTile icon={iconOf(file)} />
  );
}

function Picture({ storageKey }: { storageKey: string }): ReactNode {
  const tile = useRef<HTMLSpanElement>(null);
  const [wasSeen, setSeen] = useState(false);
  const url = useFileUrl(wasSeen ? storageKey : undefined);
  useEffect(() => {
    const observer = new IntersectionObserver((entries) => {
      if (entries.some(({ isIntersecting }) => isIntersecting)) setSeen(true);
    });
    if (tile.current) observer.observe(tile.current);
    return () => observer.disconnect();
  }, []);

  return (
    <span ref={tile} className={styles.tile}>
      {url ? <img src={url} alt="" /> : <FileImage aria-hidden />}
    </span>
  );
}
