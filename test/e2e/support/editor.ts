import { join } from 'node:path';
import { tempFolder } from '../../support/folders';
import { startCodeServer } from './code-server';
import { startDesktop } from './desktop';
import { editorEnvironment, findEditor, NO_EDITOR } from './install';
import { packageExtension } from './vsix';
import { Workbench, writeSettings } from './workbench';

/** The folder of an extension that offers a scripted model through vscode.lm. */
export const PROVIDER = join(__dirname, '../provider');

async function start() {
  const editor = await findEditor();
  if (!editor) throw new Error(NO_EDITOR);
  const profile = tempFolder();
  const options = {
    profile,
    env: editorEnvironment(profile),
    vsix: (await packageExtension()).vsix,
  };
  const running =
    editor.kind === 'desktop'
      ? startDesktop(editor, options)
      : await startCodeServer(editor, options);
  return { running, profile };
}

let shared;

/**
 * A new window on `target` (a folder, a .code-workspace file, or nothing), with the packaged
 * extension installed. `developed` are folders of further extensions to load. The editor starts on
 * first use and serves every suite, so open one window at a time: they share user settings.
 */
export async function openWorkbench(
  target?: string,
  settings = {},
  { developed = [] } = {},
): Promise<Workbench> {
  const { running, profile } = await (shared ??= start());
  writeSettings(profile, settings);
  const bench = new Workbench(await running.openWindow(target, { developed }), profile);
  await bench.ready();
  return bench;
}

export async function stopEditor() {
  const started = await shared?.catch(() => undefined);
  shared = undefined;
  await started?.running.stop();
}

// Under mocha this is a root hook. A script calls stopEditor itself.
globalThis.after?.(stopEditor);

/** A suite that needs VS Code. Without one it is skipped, which under CI is a failure. */
export function describeInEditor(title, define) {
  describe(title, function () {
    this.timeout(360_000);
    before(async function () {
      this.timeout(20 * 60_000);
      if (await findEditor()) return;
      if (process.env.CI === 'true') throw new Error(NO_EDITOR);
      console.log(`    Skipped. ${NO_EDITOR}`);
      this.skip();
    });
    define.call(this);
  });
}
