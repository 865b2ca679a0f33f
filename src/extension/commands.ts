// What each command and each control of the panel does.
import * as vscode from 'vscode';
import { OPENAI_BASE_URL } from '../core/session';
import type { App } from './app';
import { chooseFolder } from './folders';
import { pickModel } from './models/picker';
import type { PanelActions } from './panel';
import type { Mark } from './review/marks';
import { modelSettings } from './settings';
import { openExample } from './tasks/example';
import { fromFailingTest, fromPalette, fromProblems, fromSelection } from './tasks/starting-points';
import { verifyChanges, verifySince, verifyUncommitted } from './tasks/verify-changes';
import { openWalkthrough } from './walkthrough';

async function copyEvidence({ stage }: App): Promise<void> {
  const { session } = stage.requireShown();
  if (!stage.isBusy) await session.refresh();
  await vscode.env.clipboard.writeText(session.markdown());
  vscode.window.setStatusBarMessage('$(copy) The evidence is on the clipboard, as Markdown.', 5000);
}

/** By id, without the `proofloop.` in front. */
export function commandsOf(app: App): Record<string, (...args: never[]) => unknown> {
  return {
    fixTask: () => app.starter.fixFrom(fromPalette),
    fixSelection: () => app.starter.fixFrom(fromSelection),
    fixProblem: (document: vscode.TextDocument, diagnostics: vscode.Diagnostic[]) =>
      app.starter.fixFrom(() => fromProblems(document, diagnostics)),
    verify: () => verifyChanges(app.runs, app.stage, app.review),
    verifySince: () => verifySince(app.runs, app.stage),
    verifyAgain: () => app.runs.verifyAgain(),
    stop: () => app.stage.stop(),
    resume: () => app.runs.resume(),
    copyEvidence: () => copyEvidence(app),
    showPanel: () => app.panel.reveal({ focus: true }),
    newTask: () => app.panel.open('new-task'),
    showRuns: () => app.panel.open('history'),

    nextHunk: () => app.reviewCommands.go('next'),
    previousHunk: () => app.reviewCommands.go('previous'),
    keepHunk: (document?: vscode.TextDocument, mark?: Mark) =>
      app.reviewCommands.keepHunk(document, mark),
    undoHunk: (document?: vscode.TextDocument, mark?: Mark) =>
      app.reviewCommands.undoHunk(document, mark),
    toggleRemovedLines: (document?: vscode.TextDocument, mark?: Mark) =>
      app.reviewCommands.toggleRemovedLines(document, mark),
    keepFile: (uri?: vscode.Uri) => app.decisions.keepFiles([app.reviewCommands.pathAt(uri)]),
    undoFile: (uri?: vscode.Uri) => app.decisions.undoFiles([app.reviewCommands.pathAt(uri)]),
    openDiff: (uri?: vscode.Uri) => app.reviewCommands.openDiff(app.reviewCommands.pathAt(uri)),
    keepAll: () => app.decisions.keepFiles(),
    undoAll: () => app.decisions.undoFiles(),
    redo: () => app.decisions.redo(),
    labelHunks: () => app.runs.label(),
    undoUnneeded: () => app.runs.undoUnneeded(),

    chooseModel: () => pickModel(app.keys),
    forgetKey: () => app.keys.forget(modelSettings().baseUrl ?? OPENAI_BASE_URL),
    getStarted: () => openWalkthrough(app.context.extension.id),
    tryExample: () => openExample(app.context.extensionUri),
    openSettings: () =>
      vscode.commands.executeCommand(
        'workbench.action.openSettings',
        `@ext:${app.context.extension.id}`,
      ),
    showLog: () => app.log.show(),
  };
}

export function panelActionsOf(app: App): PanelActions {
  /** Shows a failure with its next steps, which the panel alone would not know. */
  const guarded =
    <Args extends unknown[]>(work: (...args: Args) => Promise<unknown>) =>
    (...args: Args): Promise<void> =>
      Promise.resolve()
        .then(() => work(...args))
        .then(() => undefined, app.showError);
  const hasBegun = (work: Promise<boolean>): Promise<boolean> =>
    work.catch((error: unknown) => {
      app.showError(error);
      return false;
    });

  return {
    start: (task) =>
      hasBegun(
        chooseFolder().then((folder) => folder !== undefined && app.runs.fix({ ...task, folder })),
      ),
    resume: (message) => hasBegun(app.runs.resume(message).then(() => true)),
    stop: () => void app.stage.stop(),
    verify: guarded((request) =>
      app.stage.shown ? app.runs.verifyAgain(request) : verifyUncommitted(app.runs),
    ),
    fixTest: guarded((test) =>
      app.starter.fixFrom(() => fromFailingTest(app.stage.requireShown().folder, test)),
    ),
    openFile: guarded((path, line) => app.reviewCommands.openFile(path, line)),
    openDiff: guarded((path) => app.reviewCommands.openDiff(path)),
    keep: guarded((paths) => app.decisions.keepFiles(paths)),
    undo: guarded((paths) => app.decisions.undoFiles(paths)),
    redo: guarded(() => app.decisions.redo()),
    explain: guarded(() => app.runs.label()),
    undoUnneeded: guarded(() => app.runs.undoUnneeded()),
    copyEvidence: guarded(() => copyEvidence(app)),
    listRuns: () => app.history.list(),
    openRun: guarded((id) => app.history.open(id)),
    chooseModel: guarded(() => pickModel(app.keys)),
    getStarted: guarded(() => openWalkthrough(app.context.extension.id)),
    showLog: () => app.log.show(),
  };
}
