import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { isDeepStrictEqual } from 'node:util';
import type { Page } from 'playwright-core';
import { PROJECT_ROOT, writeFiles } from '../../support/folders';

/** Long, because a busy machine must not fail a test. Nothing waits this long when all is well. */
const PATIENCE_MS = 90_000;

export const THEMES = {
  light: 'Light Modern',
  dark: 'Dark Modern',
  'high-contrast': 'Dark High Contrast',
};

const SETTINGS_FILE = 'User/settings.json';
const QUIET_SETTINGS = {
  'workbench.startupEditor': 'none',
  'workbench.colorTheme': THEMES.dark,
  'workbench.tips.enabled': false,
  'workbench.editor.useModal': 'off',
  'workbench.quickOpen.closeOnFocusLost': false,
  'workbench.reduceMotion': 'on',
  'workbench.secondarySideBar.defaultVisibility': 'hidden',
  'workbench.welcomePage.walkthroughs.openOnInstall': false,
  'window.dialogStyle': 'custom',
  'window.menuStyle': 'custom',
  'chat.disableAIFeatures': true,
  'editor.minimap.enabled': false,
  'editor.cursorBlinking': 'solid',
  'editor.quickSuggestions': { other: 'off' },
  'security.workspace.trust.enabled': false,
  'files.autoSave': 'off',
  'files.hotExit': 'off',
  'remote.autoForwardPorts': false,
  'comments.openView': 'never',
  'git.enabled': false,
  'json.schemaDownload.enable': false,
  'npm.fetchOnlinePackageInfo': false,
  'typescript.disableAutomaticTypeAcquisition': true,
  'typescript.tsserver.useSyntaxServer': 'always',
  'extensions.ignoreRecommendations': true,
  'telemetry.telemetryLevel': 'off',
};

export function writeSettings(profile, settings) {
  writeFiles(profile, {
    [SETTINGS_FILE]: JSON.stringify({ ...QUIET_SETTINGS, ...settings }, null, 2),
  });
}

/** Repeats `attempt` until it stops throwing, and gives its value. */
export async function eventually(attempt, patienceMs = PATIENCE_MS) {
  const deadline = Date.now() + patienceMs;
  for (;;) {
    try {
      return await attempt();
    } catch (error) {
      if (Date.now() > deadline) throw error;
      await sleep(100);
    }
  }
}

/** One window of VS Code, driven by keyboard and mouse. */
export class Workbench {
  readonly page: Page;
  readonly close: () => Promise<void>;
  private lastNumber = 0;

  constructor(
    { page, close },
    readonly profile: string,
  ) {
    this.page = page;
    this.close = close;
    page.setDefaultTimeout(PATIENCE_MS);
  }

  get panel() {
    return this.page.frameLocator('iframe.webview[src*="proofloop"]').frameLocator('#active-frame');
  }

  get status() {
    return this.page.locator('.statusbar-item[id="proofloop.proofloop.status"]');
  }

  get quickInput() {
    return this.page.locator('.quick-input-widget');
  }

  get editor() {
    return this.page.locator('.editor-group-container.active .editor-instance');
  }

  get dialog() {
    return this.page.locator('.monaco-dialog-box');
  }

  async ready() {
    await eventually(async () =>
      assert.ok(
        await this.page.evaluate('performance.getEntriesByName("code/didLoadExtensions").length'),
      ),
    );
    await this.page.locator('.statusbar .statusbar-item').first().waitFor();
  }

  async reload() {
    await Promise.all([this.page.waitForEvent('load'), this.command('Developer: Reload Window')]);
    await this.ready();
  }

  /**
   * Replaces the user's settings. The editor reads that file again only when it saves it itself.
   */
  async useSettings(settings) {
    const title = this.newTitle();
    writeSettings(this.profile, { ...settings, 'window.title': title });
    await this.command('Preferences: Open User Settings (JSON)');
    await this.editor.locator('.view-line', { hasText: 'startupEditor' }).waitFor();
    await this.command('File: Save');
    await this.titleIs(title);
    await this.command('View: Close Editor');
  }

  /** Takes back changes to the user's settings, and waits until a folder's own are gone. */
  async restoreSettings(settings) {
    const path = join(this.profile, SETTINGS_FILE);
    const { 'window.title': title, ...present } = JSON.parse(readFileSync(path, 'utf8'));
    if (isDeepStrictEqual(present, { ...QUIET_SETTINGS, ...settings })) await this.titleIs(title);
    else await this.useSettings(settings);
  }

  /** For `window.title`, which tells when the settings around it are in force. */
  newTitle() {
    return `test window ${++this.lastNumber}`;
  }

  /** Gives a folder settings of its own. */
  async useFolderSettings(root, settings) {
    const title = this.newTitle();
    const json = JSON.stringify({ ...settings, 'window.title': title });
    writeFiles(root, { '.vscode/settings.json': json });
    await this.titleIs(title);
  }

  titleIs(title) {
    return eventually(async () => assert.equal(await this.title(), title));
  }

  /** Without what the editor puts around it. */
  async title() {
    return /test window \d+/.exec(await this.page.title())?.[0];
  }

  /** Ends and closes whatever the test left open, with a picture first if it failed. */
  async tidyAfter(test) {
    if (test.state === 'failed') await this.screenshot(`failed ${test.title}`);
    if (await this.dialog.isVisible()) await this.page.keyboard.press('Escape');
    if (await this.quickInput.isVisible()) await this.quickInput.press('Escape');

    await this.stopWork();

    const tabs = this.page.locator('.editor-group-container .tab');
    for (const unsaved of await tabs.and(this.page.locator('.dirty')).elementHandles()) {
      await unsaved.click();
      await this.command('File: Revert File');
    }
    if (await tabs.count()) {
      await this.command('View: Close All Editors');
      await tabs.first().waitFor({ state: 'detached' });
    }

    if (await this.notification('').count()) {
      await this.command('Notifications: Clear All Notifications');
    }
  }

  /** Work can end by itself at any moment, and the palette then has no Stop. */
  private async stopWork() {
    const working = this.status.locator('.codicon-loading, .codicon-bell-dot');
    if (!(await working.count())) return;
    await this.page.keyboard.press('F1');
    await this.quickInput.locator('input[type=text]').fill('>Agent: Stop');
    const stop = this.row('Agent: Stop');
    await eventually(async () => assert.ok((await stop.count()) || !(await working.count())));
    if (await stop.count()) await stop.click();
    else await this.quickInput.press('Escape');
    await working.waitFor({ state: 'detached' });
  }

  async useTheme(name: keyof typeof THEMES) {
    await this.command('Preferences: Color Theme');
    await this.quickInput.getByPlaceholder(/Color Theme/).fill(THEMES[name]);
    await this.pick(THEMES[name]);
    await this.page
      .locator(
        `.monaco-workbench.${{ light: 'vs', dark: 'vs-dark', 'high-contrast': 'hc-black' }[name]}`,
      )
      .waitFor();
  }

  /** Runs a command from the palette, by its whole title. */
  command(title) {
    return this.quickOpen(`>${title}`, title);
  }

  async openFile(path) {
    const name = path.split('/').at(-1);
    await this.quickOpen(path, name);
    await this.page
      .locator('.editor-group-container.active .tab.active', { hasText: name })
      .waitFor();
    await this.editor.locator('.view-line').first().waitFor();
  }

  goToLine(line) {
    return this.quickOpen(`:${line}`, new RegExp(`Go to line ${line}\\b`, 'i'));
  }

  /**
   * The list is filled once for each opening, and a window that is still starting has not all its
   * commands.
   */
  private async quickOpen(text, label) {
    await eventually(async () => {
      await this.page.keyboard.press('F1');
      await this.quickInput.locator('input[type=text]').fill(text, { timeout: 3000 });
      await this.row(label).waitFor({ timeout: 5000 });
    });
    await this.row(label).click();
    // A pointer that rests on the next input brings up a hover, which covers that input's buttons.
    await this.page.mouse.move(0, 0);
  }

  row(label) {
    return this.quickInput
      .locator('.monaco-list-row')
      .filter({ has: this.page.locator('.label-name').getByText(label, { exact: true }) })
      .first();
  }

  /** Chooses from the open list. */
  pick(label) {
    return this.row(label).click();
  }

  /** Answers the input box that has this title, with `text` or with what it offers. */
  async answer(title, text = undefined) {
    await this.quickInput.locator('.quick-input-title', { hasText: title }).waitFor();
    const input = this.quickInput.locator('.quick-input-box input');
    if (text !== undefined) await input.fill(text);
    await input.press('Enter');
  }

  async submitTask(task) {
    await this.command('Agent: Fix task');
    await this.answer('Fix task', task);
  }

  /** Waits until the run is on show, so that no verdict of an earlier run is taken for its own. */
  async fix(task) {
    const numbered = `${task} (${++this.lastNumber})`;
    await this.submitTask(numbered);
    await this.panel.locator('.header', { hasText: numbered }).waitFor();
  }

  /** A string has to start the status, so that "Verified" is not found in "Not verified". */
  statusIs(text) {
    const pattern =
      typeof text === 'string' ? new RegExp(`^\\s*${text.replace(/[()]/g, '\\$&')}`) : text;
    return this.status.filter({ hasText: pattern }).waitFor();
  }

  /** Only links: a tab that is shown again first draws its remembered lenses as plain text. */
  lens(text) {
    return this.editor.locator('.codelens-decoration > a', { hasText: text });
  }

  /** A lens in the row right above this line of the file. */
  async lensAbove(line, text) {
    return eventually(async () => {
      const top = (
        await this.editor
          .locator('.line-numbers')
          .getByText(String(line), { exact: true })
          .boundingBox({ timeout: 1000 })
      ).y;
      for (const lens of await this.lens(text).all()) {
        const { y, height } = await lens.boundingBox({ timeout: 1000 });
        if (y < top && top < y + 2 * height) return lens;
      }
      throw new Error(`No lens "${text}" is above line ${line}.`);
    });
  }

  /** Clicks Keep or Undo above this line. */
  async decide(line, choice) {
    const lens = await this.lensAbove(line, choice);
    await lens.click();
  }

  /** Clicks above each line with no wait between. Give the lowest first, so that none moves. */
  async decideAtOnce(lines, choice) {
    const boxes = [];
    for (const line of lines) boxes.push(await (await this.lensAbove(line, choice)).boundingBox());
    for (const { x, y, width, height } of boxes) {
      await this.page.mouse.click(x + width / 2, y + height / 2);
    }
  }

  /** Answers the dialog that asks before an undo, and gives what it said. */
  async answerDialog(button) {
    const text = await this.dialog.innerText();
    await this.dialog.getByRole('button', { name: button, exact: true }).click();
    await this.dialog.waitFor({ state: 'detached' });
    return text;
  }

  /** Each row of lenses as text, from the top. */
  async lensRows() {
    const rows = await this.editor
      .locator('.codelens-decoration')
      .evaluateAll((all) => all.map((row) => [row.getBoundingClientRect().top, row.textContent]));
    return rows.sort(([a], [b]) => a - b).map(([, text]) => text.replace(/\s+/g, ' ').trim());
  }

  reviewKey(action) {
    const letter = { keep: 'Y', undo: 'N', next: 'J', previous: 'K' }[action];
    return this.page.keyboard.press(
      `${process.platform === 'darwin' ? 'Control+Alt' : 'Shift+Alt'}+Key${letter}`,
    );
  }

  async save() {
    const unsaved = this.page.locator('.tab.active.dirty');
    await unsaved.waitFor();
    await this.page.keyboard.press('ControlOrMeta+s');
    await unsaved.waitFor({ state: 'detached' });
  }

  editorHasFocus() {
    return this.page.evaluate(
      'document.activeElement.closest(".monaco-editor") !== null && !document.activeElement.closest(".monaco-diff-editor")',
    );
  }

  card(text) {
    return this.panel.getByTestId('card').filter({ hasText: text });
  }

  /** Waits until the card has been on screen for long enough to take an answer. */
  cardIsReady(text) {
    return this.card(text).locator('.buttons [aria-disabled="false"]').first().waitFor();
  }

  button(name) {
    return this.panel.getByRole('button', { name });
  }

  /** Waits for the panel's report of how the run ended. */
  reportSays(text) {
    return this.panel.getByTestId('stop-report').filter({ hasText: text }).waitFor();
  }

  /** Waits for the sentence under the verdict. */
  headlineSays(text) {
    return this.panel.getByTestId('headline').filter({ hasText: text }).waitFor();
  }

  /** Waits for an error, which is in the panel if that is visible and else a notification. */
  error(text) {
    return eventually(async () =>
      assert.ok(
        (await this.notification(text).count()) ||
          (await this.panel.getByTestId('error').filter({ hasText: text }).count()),
      ),
    );
  }

  notification(text) {
    return this.page.locator('.notification-list-item', { hasText: text });
  }

  /** Saved in .screenshots/. */
  screenshot(name) {
    return this.page.screenshot({
      path: join(PROJECT_ROOT, '.screenshots', `${name.replace(/\W+/g, '-')}.png`),
    });
  }
}
