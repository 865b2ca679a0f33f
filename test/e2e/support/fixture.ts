// A window takes long to open, so the tests of a suite share one. All else is each test's own.
import { commitAll, git, tempRepo, writeFiles } from '../../support/folders';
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

/**
 * Opens a window for the suite. Each test finds `files` committed, `settings` in force, a new
 * scripted model chosen, and no editor open. `onReady` gets the parts before each test.
 */
export function useProjectWindow({ files, settings = {} }, onReady) {
  let root, model;
  let bench: Workbench;

  before(async () => {
    root = tempRepo(files);
    bench = await openWorkbench(root, settings);
  });
  beforeEach(async () => {
    resetRepo(root, files);
    model = await startScriptedModel([blocked]);
    await bench.useSettings({ ...settingsFor(model), ...settings });
    onReady({ root, model, bench });
  });
  afterEach(async function () {
    await bench.tidyAfter(this.currentTest);
    model.close();
  });
  after(() => bench?.close());
}

/** One step of a test that tells a story. A failure names the step. */
export async function step(title, work) {
  try {
    await work();
  } catch (error) {
    throw new Error(`In the step "${title}": ${error.message}`, { cause: error });
  }
}
