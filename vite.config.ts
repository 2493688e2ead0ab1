import path from 'node:path';
import react from '@vitejs/plugin-react';
import { defineConfig, type UserConfig } from 'vite';

const fromRoot = (relative: string): string => path.resolve(import.meta.dirname, relative);

const web: UserConfig = {
  root: fromRoot('src/app'),
  publicDir: fromRoot('public'),
  plugins: [react()],
  worker: { format: 'es' },
  build: {
    outDir: fromRoot('dist/web'),
    emptyOutDir: true,
    reportCompressedSize: false,
    // The Content-Security-Policy allows no fonts or scripts in data: addresses.
    assetsInlineLimit: 0,
    // Modules that are always loaded together compress far better as one chunk than as dozens.
    rolldownOptions: {
      output: {
        codeSplitting: {
          groups: [
            {
              name: 'react',
              test: /node_modules.(react|react-dom|jotai[\w-]*|clsx|use-sync-external-store)[\\/]/,
            },
            { name: 'zod', test: /node_modules.zod[\\/]/ },
            { name: 'widget-specs', test: /src.widgets.(logic.|specs\.ts|read-widget|chart.text)/ },
            { name: 'charts', test: /node_modules.recharts[\\/]/ },
          ],
        },
      },
    },
  },
};

/** Everything is bundled but PGlite, which loads its WebAssembly from its own folder. */
const node: UserConfig = {
  publicDir: false,
  ssr: { noExternal: true, external: ['@electric-sql/pglite'] },
  build: {
    ssr: true,
    target: 'node20',
    outDir: fromRoot('dist/node'),
    rolldownOptions: {
      input: { cli: fromRoot('src/cli/main.ts'), backend: fromRoot('src/server/backend/main.ts') },
      // Lite loads these only to run on SQLite.
      external: ['pgsql-parser', '@supabase/lite/sqlite'],
      // One flat folder, so that every chunk finds the package's files by the same path.
      output: { chunkFileNames: '[name]-[hash].js' },
    },
  },
};

export default defineConfig(({ mode }) => (mode === 'node' ? node : web));
