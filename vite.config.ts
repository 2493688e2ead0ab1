import path from 'node:path';
import react from '@vitejs/plugin-react';
import { defineConfig, type UserConfig } from 'vite';
import { codeSplitting } from './scripts/chunks.ts';
import { licences } from './scripts/licences.ts';
import {
  BROWSERS,
  refuseNewerSyntax,
  SCRIPT_TARGETS,
  unlayeredCopies,
} from './scripts/televisions.ts';
import { releaseFile } from './scripts/release-file.ts';
import { leaveOutUnusedParts } from './scripts/unused-parts.ts';

const fromRoot = (relative: string): string => path.resolve(import.meta.dirname, relative);

const bundled = licences();

const web: UserConfig = {
  root: fromRoot('src/app'),
  publicDir: fromRoot('public'),
  plugins: [react(), leaveOutUnusedParts, refuseNewerSyntax, bundled.write, releaseFile()],
  worker: { format: 'es', plugins: () => [refuseNewerSyntax, bundled.collect] },
  css: { postcss: { plugins: [unlayeredCopies] } },
  build: {
    target: SCRIPT_TARGETS,
    cssTarget: BROWSERS,
    outDir: fromRoot('dist/web'),
    emptyOutDir: true,
    modulePreload: { polyfill: false },
    reportCompressedSize: false,
    // The largest is the detector of encodings, which only the reader of files loads.
    chunkSizeWarningLimit: 1200,
    // The Content-Security-Policy allows no fonts or scripts in data: addresses.
    assetsInlineLimit: 0,
    rolldownOptions: { preserveEntrySignatures: 'allow-extension', output: { codeSplitting } },
  },
};

/** Everything is bundled but PGlite, which loads its WebAssembly from its own folder. */
const node: UserConfig = {
  publicDir: false,
  plugins: [bundled.write],
  ssr: { noExternal: true, external: ['@electric-sql/pglite'] },
  build: {
    ssr: true,
    target: 'node20',
    outDir: fromRoot('dist/node'),
    rolldownOptions: {
      input: {
        cli: fromRoot('src/cli/main.ts'),
        backend: fromRoot('src/server/backend/main.ts'),
        'runner-workspace': fromRoot('src/runner/workspace.process.ts'),
        'runner-source': fromRoot('src/runner/source.thread.ts'),
        'runner-dataset': fromRoot('src/runner/dataset.thread.ts'),
      },
      // Lite loads these only to run on SQLite.
      external: ['pgsql-parser', '@supabase/lite/sqlite'],
      // One flat folder, so that every chunk finds the package's files by the same path.
      output: { chunkFileNames: '[name]-[hash].js' },
    },
  },
};

export default defineConfig(({ mode }) => (mode === 'node' ? node : web));
