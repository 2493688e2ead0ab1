import type { Page } from '@playwright/test';

export function fileOf(name: string, content: string | Buffer, mimeType = 'text/csv') {
  return { name, mimeType, buffer: Buffer.from(content) };
}

/** Through the page's one file input, which is strict about there being only one. */
export function pick(page: Page, ...files: ReturnType<typeof fileOf>[]) {
  return page.locator('input[type=file]').setInputFiles(files);
}

/** As dragging from the desktop does. */
export async function drop(page: Page, name: string, text: string) {
  const dataTransfer = await page.evaluateHandle(
    ([fileName, content]) => {
      const transfer = new DataTransfer();
      transfer.items.add(new File([content!], fileName!));
      return transfer;
    },
    [name, text],
  );
  await page.getByRole('main').dispatchEvent('dragenter', { dataTransfer });
  await page.getByRole('main').dispatchEvent('drop', { dataTransfer });
}

export const importButton = (page: Page) => page.getByRole('button', { name: 'Import' });
export const uploads = (page: Page) => page.getByRole('list', { name: 'Uploads' });

export function cachedDatasets(page: Page) {
  return page.evaluate(
    () =>
      new Promise((resolve) => {
        const opening = indexedDB.open('tallywall-cache');
        opening.onsuccess = () => {
          const counting = opening.result.transaction('datasets').objectStore('datasets').count();
          counting.onsuccess = () => resolve(counting.result);
        };
      }),
  );
}
