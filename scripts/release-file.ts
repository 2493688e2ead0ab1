import { createHash } from 'node:crypto';
import type { Plugin } from 'vite';

/** Writes release.json, by which a wall on a static host notices a new build. */
export function releaseFile(): Plugin {
  return {
    name: 'release-file',
    generateBundle(_options, bundle) {
      // Each name holds a hash of its file.
      const names = Object.keys(bundle).sort().join();
      const release = createHash('sha256').update(names).digest('hex').slice(0, 16);
      this.emitFile({
        type: 'asset',
        fileName: 'release.json',
        source: JSON.stringify({ release }),
      });
    },
  };
}
