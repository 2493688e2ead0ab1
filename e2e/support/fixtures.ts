import { test as base, expect, type BrowserContextOptions, type Page } from '@playwright/test';
import { startServer, type ServerOptions, type TestServer } from '../../tests/support/server.ts';
import { foundTeam, type Team } from '../../tests/support/team.ts';

export { expect };

interface Fixtures {
  serverOptions: ServerOptions;
  /** As `serve` has by default. */
  hasRunner: boolean;
  server: TestServer;
  team: Team;
  /** A page in a browser context of its own, with nobody signed in. */
  newBrowser: (options?: BrowserContextOptions) => Promise<Page>;
  /** The same with a login of this person's own, opened at a path. */
  openAs: (
    person: { email: string },
    path?: string,
    options?: BrowserContextOptions,
  ) => Promise<Page>;
}

export const test = base.extend<Fixtures>({
  serverOptions: [{}, { option: true }],

  hasRunner: [true, { option: true }],

  async server({ serverOptions, hasRunner }, provide) {
    const server = await startServer(serverOptions);
    if (hasRunner) await server.startRunner();
    await provide(server);
    await server.stop();
  },

  async team({ server }, provide) {
    await provide(await foundTeam(server));
  },

  async newBrowser({ browser, server }, provide) {
    const pages: Page[] = [];
    const uncaught: string[] = [];
    await provide(async (options) => {
      const context = await browser.newContext({ baseURL: server.url, ...options });
      const page = await context.newPage();
      page.on('pageerror', (error) => uncaught.push(error.stack ?? error.message));
      // Even a violation that its script catches is logged, by Firefox at least.
      await page.addInitScript(() =>
        addEventListener('securitypolicyviolation', ({ blockedURI, sourceFile }) => {
          if (blockedURI === 'eval' && sourceFile.includes('/assets/'))
            throw new Error(`${sourceFile} tried eval.`);
        }),
      );
      pages.push(page);
      return page;
    });
    for (const page of pages) await page.context().close();
    expect(uncaught).toEqual([]);
  },

  async openAs({ newBrowser, server }, provide) {
    await provide(async ({ email }, path = '/', options = {}) => {
      const { data } = await (await server.signIn(email)).auth.getSession();
      const localStorage = [{ name: 'tallywall-account', value: JSON.stringify(data.session) }];
      const origins = [{ origin: options.baseURL ?? server.url, localStorage }];
      const page = await newBrowser({ storageState: { cookies: [], origins }, ...options });
      await page.goto(path);
      return page;
    });
  },
});
