import { ImageOff } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { EmptyState } from '../../ui/EmptyState.tsx';
import type { ViewProps } from '../contract.ts';
import type { ImageConfig } from './spec.ts';
import styles from './View.module.css';

export function View({ config, imageUrl }: ViewProps<ImageConfig>): ReactNode {
  const [brokenUrl, setBrokenUrl] = useState<string>();
  if (!imageUrl) return null;
  if (imageUrl === brokenUrl)
    return <EmptyState compact icon={ImageOff} title="The image could not be loaded" />;
  return (
    <img
      className={styles.image}
      style={{ objectFit: config.fit }}
      src={imageUrl}
      alt={config.description}
      draggable={false}
      onError={() => setBrokenUrl(imageUrl)}
    />
  );
}
