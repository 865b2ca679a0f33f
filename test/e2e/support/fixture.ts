// A window takes long to open, so the tests of a suite share one. All else is each test's own.
import { join } from 'node:path';
import { commitAll, git, tempFolder, tempRepo, writeFiles } from '../../support/folders';
import { blocked } from '../../support/sample-project';
import { startScriptedModel } from '../../support/scripted-model';
import { openWorkbench } from './editor';
import type { Workbench } from './workbench';

/** Makes these files, and no others, the repository's latest commit. */
function resetRepo(root, files) {
  git(root, 'rm', '-rqf', '--ignore-unmatch', '.');
  git(root, 'clean', '-qfdx');
  writeFiles(root, files);
  commitAll(root);
}

/** The settings that choose a scripted model. */
export const settingsFor = (model) => ({
  'proofloop.baseUrl': model.url,
  'proofloop.model': 'scripted',
});

/** Makes a shared model as good as new. */
export function resetModel(model) {
  model.play([blocked]);
  model.requests.length = 0;
}

/**
 * Opens a window for the suite. Each test finds `files` committed, `settings` in force, a scripted
 * model chosen, and no editor open. `onReady` gets the parts before each test.
 */
export function useProjectWindow({ files, settings = {} }, onReady) {
  let root, model, userSettings;
  let bench: Workbench;

  before(async () => {
    root = tempRepo(files);
    model = await startScriptedModel([blocked]);
    userSettings = { ...settingsFor(model), ...settings };
    bench = await openWorkbench(root, userSettings);
  });
  beforeEach(async () => {
    resetRepo(root, files);
    resetModel(model);
    await bench.restoreSettings(userSettings);
    onReady({ root, model, bench });
  });
  afterEach(function () {
    return bench.tidyAfter(this.currentTest);
  });
  after(async () => {
    await bench?.close();
    model?.close();
  });
}

/**
 * As `useProjectWindow`, for a workspace of several folders. Each test gets new ones, by name, from
 * `makeFolders`. A run leaves the window with its folder, so each test begins with none on show.
 */
export function useFoldersWindow({ makeFolders, settings, developed }, onReady) {
  let workspace, empty, model, userSettings;
  let bench: Workbench;

  /** The first folder stays, since the editor restarts its extensions when that one changes. */
  function writeWorkspace(paths, ownSettings = {}) {
    const folders = Object.entries({ empty, ...paths }).map(([name, path]) => ({ name, path }));
    const json = JSON.stringify({ folders, settings: ownSettings });
    writeFiles(workspace, { 'all.code-workspace': json });
  }

  before(async () => {
    workspace = tempFolder();
    empty = tempFolder();
    writeWorkspace({});
    model = await startScriptedModel([blocked]);
    userSettings = {
      ...settingsFor(model),
      // The history holds files of the same name from the folders of other tests.
      'search.quickOpen.includeHistory': false,
      ...settings,
    };
    bench = await openWorkbench(join(workspace, 'all.code-workspace'), userSettings, { developed });
  });
  beforeEach(async () => {
    const paths = makeFolders();
    resetModel(model);
    const title = bench.newTitle();
    writeWorkspace(paths, { 'window.title': title });
    await bench.titleIs(title);
    writeWorkspace(paths);
    await bench.restoreSettings(userSettings);
    await bench.status.waitFor({ state: 'hidden' });
    onReady({ ...paths, empty, model, bench });
  });
  afterEach(function () {
    return bench.tidyAfter(this.currentTest);
  });
  after(async () => {
    await bench?.close();
    model?.close();
  });
}

/** One step of a test that tells a story. A failure names the step. */
export async function step(title, work) {
  try {
    await work();
  } catch (error) {
    throw new Error(`In the step "${title}": ${error.message}`, { cause: error });
  }
}
