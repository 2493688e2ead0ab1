import fs from 'node:fs';
import { build } from 'vite';
import { expect, test } from 'vitest';

const readJson = (file: string) => JSON.parse(fs.readFileSync(file, 'utf8'));

test.each(['ingest', 'maintain'])(
  '%s imports no Node API, and maps each package to the version that is tested',
  async (folder) => {
    const imported = new Set<string>();
    function external(id: string) {
      const isPackage = !/^[./\0]/.test(id);
      if (isPackage) imported.add(/^(@[^/]+\/)?[^/]+/.exec(id)![0]);
      return isPackage;
    }
    const rolldownOptions = {
      input: `supabase/functions/${folder}/index.ts`,
      external,
      platform: 'neutral',
    };
    await build({
      configFile: false,
      logLevel: 'silent',
      build: { write: false, ssr: true, rolldownOptions },
    });

    const { packages } = readJson('package-lock.json');
    const expected = [...imported].map((name) => [
      name,
      `npm:${name}@${packages[`node_modules/${name}`]?.version}`,
    ]);
    expect(readJson(`supabase/functions/${folder}/deno.json`).imports).toEqual(
      Object.fromEntries(expected),
    );
  },
);
