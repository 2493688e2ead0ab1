import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { chromium, type BrowserContext, type Page } from '@playwright/test';
import { findChromium } from '../../../scripts/chromium.js';
import { scratchFolder } from '../../support/cli.ts';
import { PATIENCE_MS } from './measure.ts';

const IDLE_CPU_SECONDS = 0.025;

/** One person's Chromium. Its profile is on disk, as a real one is, and outlives a restart. */
export class Browser {
  page!: Page;
  #context!: BrowserContext;
  readonly #profile = scratchFolder();
  readonly #baseURL: string;
  readonly #session: unknown;

  constructor(baseURL: string, session: unknown) {
    this.#baseURL = baseURL;
    this.#session = session;
  }

  async launch() {
    this.#context = await chromium.launchPersistentContext(this.#profile, {
      executablePath: findChromium({ wholeBrowser: true }),
      // Emulating a graphics card would take a core from what is being measured.
      args: ['--disable-gpu', '--js-flags=--expose-gc'],
      baseURL: this.#baseURL,
      viewport: { width: 1440, height: 900 },
      locale: 'en-US',
      timezoneId: 'UTC',
    });
    this.#context.setDefaultTimeout(PATIENCE_MS);
    if (this.#session) await this.#context.addInitScript(keepLogin, JSON.stringify(this.#session));
    [this.page] = this.#context.pages();
    await stopRecordingTraffic(this.page);
    await this.#finishStarting();
  }

  async restart() {
    await this.#context.close();
    await this.launch();
  }

  async openTab(path: string) {
    const page = await this.#context.newPage();
    await stopRecordingTraffic(page);
    await page.goto(path);
    return page;
  }

  /** The resident size of the processes that hold pages and workers, once garbage is collected. */
  async memory() {
    for (const scope of [this.page, ...this.page.workers()]) {
      await scope.evaluate('gc({ type: "major", execution: "sync", flavor: "last-resort" })');
    }
    const ids = (await this.#processes())
      .filter(({ type }) => type === 'renderer')
      .map(({ id }) => id);
    const sizes = execFileSync('ps', ['-o', 'rss=', '-p', ids.join(',')], { encoding: 'utf8' });
    return sizes.split('\n').reduce((sum, kilobytes) => sum + Number(kilobytes) * 1024, 0);
  }

  /** The page's objects and buffers alone, without all that Chromium takes for any page. */
  async heap() {
    const session = await this.#context.newCDPSession(this.page);
    await session.send('HeapProfiler.collectGarbage');
    const { usedSize, backingStorageSize } = await session.send('Runtime.getHeapUsage');
    await session.detach();
    return usedSize + backingStorageSize;
  }

  async remove() {
    await this.#context.close();
    fs.rmSync(this.#profile, { recursive: true, force: true });
  }

  async #processes() {
    const session = await this.#context.browser()!.newBrowserCDPSession();
    const { processInfo } = await session.send('SystemInfo.getProcessInfo');
    await session.detach();
    return processInfo;
  }

  /** Chromium goes on setting itself up for a second or two after it answers. */
  async #finishStarting() {
    for (let [before, now] = [-Infinity, 0]; now - before > IDLE_CPU_SECONDS;) {
      await sleep(200);
      [before, now] = [now, (await this.#processes()).reduce((sum, it) => sum + it.cpuTime, 0)];
    }
  }
}

/**
 * Playwright turns on the developer tools' network log, which copies every request to it and keeps
 * every answer in the page's memory. Nobody's browser does that, and there is no public switch.
 */
async function stopRecordingTraffic(page: Page) {
  const { delegate } = page['_connection'].toImpl(page);
  await delegate._mainFrameSession._client.send('Network.disable');
}

function keepLogin(session: string) {
  if (location.protocol === 'http:') localStorage['tallywall-account'] ??= session;
}

/**
 * The time, by `Date.now`, at which the page has painted an element with this text. The page does
 * the watching, because Playwright's own waits poll only a few times a second.
 */
export function paintedAt(page: Page, selector: string, text = ''): Promise<number> {
  return page.evaluate(
    ({ selector, text, patience }) =>
      new Promise((resolve, reject) => {
        const giveUp = setTimeout(() => reject(new Error(`No ${selector} “${text}”`)), patience);
        const observer = new MutationObserver(check);
        function check() {
          const element = document.querySelector(selector);
          if (!element || (text && element.textContent !== text)) return;
          observer.disconnect();
          clearTimeout(giveUp);
          // A task posted from a frame's callback runs once that frame is painted.
          requestAnimationFrame(() => setTimeout(() => resolve(Date.now())));
        }
        observer.observe(document, {
          subtree: true,
          childList: true,
          characterData: true,
          attributes: true,
        });
        check();
      }),
    { selector, text, patience: PATIENCE_MS },
  );
}
