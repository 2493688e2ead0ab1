import { useAtomValue } from 'jotai';
import { Upload } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { IMAGE_TYPES, isImage } from '../../model/file.ts';
import { Button } from '../../ui/Button.tsx';
import { Stack } from '../../ui/Stack.tsx';
import { showErrorToast } from '../../ui/toast.ts';
import { chooseFiles } from './file-input.ts';
import styles from './Files.module.css';
import { byName } from './folders.ts';
import { filesAtom } from './library-atoms.ts';
import { Thumbnail } from './Thumbnail.tsx';
import { uploadFiles } from './upload.ts';

interface ImagePickerProps {
  /** A file's id. */
  value: string | null | undefined;
  onChange: (fileId: string) => void;
}

export function ImagePicker({ value, onChange }: ImagePickerProps): ReactNode {
  const images = [...useAtomValue(filesAtom).values()].filter(isImage).sort(byName);
  const [isUploading, setUploading] = useState(false);

  async function upload(files: File[]): Promise<void> {
    if (!files.every(isImage)) {
      return showErrorToast('Choose a PNG, JPEG, GIF, WebP, AVIF or SVG picture.');
    }
    setUploading(true);
    const [id] = await uploadFiles(files);
    setUploading(false);
    if (id) onChange(id);
  }

  return (
    <Stack gap={2}>
      {images.length > 0 && (
        <div role="group" aria-label="Images in Files" className={styles.gallery}>
          {images.map((image) => (
            <button
              key={image.id}
              type="button"
              title={image.name}
              aria-pressed={image.id === value}
              onClick={() => onChange(image.id)}
            >
              <Thumbnail file={image} />
              <span className="truncate">{image.name}</span>
            </button>
          ))}
        </div>
      )}
      <Button
        icon={Upload}
        busy={isUploading}
        onClick={() => chooseFiles((files) => void upload(files), IMAGE_TYPES.join())}
      >
        Upload an image
      </Button>
    </Stack>
  );
}
