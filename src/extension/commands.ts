// What each command and each control of the panel does.
import * as vscode from 'vscode';
import { OPENAI_BASE_URL } from '../core/session';

import { folderOfAll, readActiveEditor, readReference, readyToSend } from './attachments/reading';
import type { Suggestions } from './attachments/suggestions';
import type { Unsent } from './attachments/tray';
import { mendFinding } from './diagnostics/mend';
import type { PlacedFinding } from './diagnostics/placed-findings';
import { chooseFolder } from './folders';
import type { Log } from './log';
import type { Keys } from './models/keys';
import { pickModel } from './models/picker';
import { pickSecondModel } from './models/second-model';
import type { NewTask, Panel, PanelActions } from './panel';
import type { ReviewCommands } from './review/commands';
import type { Decisions } from './review/decisions';
import type { Mark } from './review/marks';
import type { Review } from './review/review';
import type { Background } from './runs/background';
import type { History } from './runs/history';
import type { Runs } from './runs/runs';
import type { StandingDecisions } from './runs/standing';
import type { CurrentRun } from './runs/current-run';
import { modelSettings } from './settings';
import { openExample } from './tasks/example';
import { askQuestion } from './tasks/question';
import type { Starter } from './tasks/starter';
import { fromFailingTest, fromPalette, fromProblems, fromSelection } from './tasks/starting-points';
import { verifyChanges, verifySince, verifyUncommitted } from './tasks/verify-changes';
import { fromTestingView, type TestTarget } from './testing/fix-test';
import type { TestingView } from './testing/testing-view';
import { openWalkthrough } from './walkthrough';

/** The parts of the extension that commands act on. */
export interface CommandParts {
  context: vscode.ExtensionContext;
  log: Log;
  keys: Keys;
  panel: Panel;
  currentRun: CurrentRun;
  runs: Runs;
  background: Background;
  starter: Starter;
  suggestions: Suggestions;
  history: History;
  standing: StandingDecisions;
  review: Review;
  decisions: Decisions;
  reviewCommands: ReviewCommands;
  testingView: TestingView;
  showError: (error: unknown) => void;
}

type Commands = Record<string, (...args: never[]) => unknown>;

async function copyEvidence({ currentRun }: CommandParts): Promise<void> {
  const { session } = currentRun.requireShown();
  if (!currentRun.isBusy) await session.refresh();
  await vscode.env.clipboard.writeText(session.markdown());
  vscode.window.setStatusBarMessage('$(copy) The evidence is on the clipboard, as Markdown.', 5000);
}

async function attachActiveEditor({ panel }: CommandParts): Promise<void> {
  panel.tray.add(await readActiveEditor());
  await panel.reveal({ focus: true });
}

/** By id, without the `proofloop.` in front. */
export function commandsOf(app: CommandParts): Commands {
  return {
    fixTask: () => app.starter.fixFrom(fromPalette),
    fixSelection: () => app.starter.fixFrom(fromSelection),
    fixProblem: (document: vscode.TextDocument, diagnostics: vscode.Diagnostic[]) =>
      app.starter.fixFrom(() => fromProblems(document, diagnostics)),
    fixTest: (...targets: TestTarget[]) => app.starter.fixFrom(() => fromTestingView(app, targets)),
    mendFinding: (finding: PlacedFinding) => mendFinding(app, finding),
    waiveFinding: ({ id }: PlacedFinding) => app.runs.verifyAgain({ decisions: { waive: [id] } }),
    attach: () => attachActiveEditor(app),
    ask: () => askQuestion(app.runs, app.currentRun),
    verify: (repository?: vscode.SourceControl) => verifyChanges(app, repository?.rootUri),
    verifySince: () => verifySince(app.runs, app.currentRun),
    verifyAgain: () => app.runs.verifyAgain(),
    stop: () => app.currentRun.stop(),
    resume: () => app.runs.resume(),
    copyEvidence: () => copyEvidence(app),
    showPanel: () => app.panel.reveal({ focus: true }),
    newTask: () => app.panel.open('new-task'),
    showRuns: () => app.panel.open('history'),
    showAllowed: () => app.panel.open('allowed'),
    changeTestCommand: () => app.runs.changeTestCommand(),

    nextHunk: () => app.reviewCommands.go('next'),
    previousHunk: () => app.reviewCommands.go('previous'),
    keepHunk: (mark?: Mark) => app.reviewCommands.keepHunk(mark),
    undoHunk: (mark?: Mark) => app.reviewCommands.undoHunk(mark),
    toggleRemovedLines: (mark?: Mark) => app.reviewCommands.toggleRemovedLines(mark),
    keepFile: (uri?: vscode.Uri) => app.decisions.keepFiles([app.reviewCommands.pathAt(uri)]),
    undoFile: (uri?: vscode.Uri) => app.decisions.undoFiles([app.reviewCommands.pathAt(uri)]),
    openDiff: (uri?: vscode.Uri) => app.reviewCommands.openDiff(app.reviewCommands.pathAt(uri)),
    keepAll: () => app.decisions.keepFiles(),
    undoAll: () => app.decisions.undoFiles(),
    redo: () => app.decisions.redo(),
    labelHunks: () => app.background.label(),
    undoUnneeded: () => app.runs.undoUnneeded(),

    plantFaults: () => app.background.plantOnRequest(),
    strengthen: () => app.runs.strengthen(),
    askOpinion: () => app.runs.askOpinion(),
    readOpinion: () => app.panel.showText({ of: 'opinion' }),
    addOpinionTests: () => app.runs.addOpinionTests(),

    chooseModel: () => pickModel(app.keys),
    chooseSecondModel: () => pickSecondModel(app.keys),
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

export function panelActionsOf(app: CommandParts): PanelActions {
  /** Shows a failure with its buttons, which the panel alone would not know. */
  function guarded<Args extends unknown[]>(
    work: (...args: Args) => Promise<unknown>,
  ): (...args: Args) => Promise<void> {
    return async (...args) => {
      try {
        await work(...args);
      } catch (error) {
        app.showError(error);
      }
    };
  }

  function notBegun(error: unknown): false {
    app.showError(error);
    return false;
  }

  async function start(task: NewTask, attached: readonly Unsent[]): Promise<boolean> {
    const folder = await chooseFolder((await folderOfAll(attached))?.uri);
    if (!folder) return false;
    return app.runs.fix({ ...task, folder, attachments: await readyToSend(attached, folder) });
  }

  return {
    start: (task, attached) => start(task, attached).catch(notBegun),
    resume: (message, attachments) =>
      app.runs.resume({ message, attachments }).then(() => true, notBegun),
    answerPlan: (answer) => app.runs.resume(answer).then(() => true, notBegun),
    suggest: (request) => app.suggestions.find(request),
    readReference,
    storeAttachments: async (attached) => {
      const { session, folder } = app.currentRun.requireShown();
      return session.attach(await readyToSend(attached, folder));
    },
    stop: () => {
      void app.currentRun.stop();
    },
    verify: guarded((request) =>
      app.currentRun.shown ? app.runs.verifyAgain(request) : verifyUncommitted(app.runs),
    ),
    verifySince: guarded(() => verifySince(app.runs, app.currentRun)),
    nameTestCommand: guarded(() => app.runs.changeTestCommand()),
    withdrawWaiver: guarded((id) => app.standing.withdrawWaiver(id)),
    listDecisions: () => app.standing.list(),
    removeDecision: (decision) => app.standing.remove(decision).then(() => true, notBegun),
    fixTest: guarded((test) =>
      app.starter.fixFrom(() => fromFailingTest(app.currentRun.requireShown().folder, test)),
    ),
    review: guarded(() => app.reviewCommands.go('next')),
    openFile: guarded((path, line) => app.reviewCommands.openFile(path, line)),
    openDiff: guarded((path) => app.reviewCommands.openDiff(path)),
    keep: guarded((paths) => app.decisions.keepFiles(paths)),
    undo: guarded((paths) => app.decisions.undoFiles(paths)),
    redo: guarded(() => app.decisions.redo()),
    goBack: guarded((turn) => app.decisions.goBack(turn)),
    explain: guarded(() => app.background.label()),
    undoUnneeded: guarded(() => app.runs.undoUnneeded()),
    measureStrength: guarded(() => app.background.plantOnRequest()),
    strengthen: guarded(() => app.runs.strengthen()),
    askOpinion: guarded(() => app.runs.askOpinion()),
    addOpinionTests: guarded(() => app.runs.addOpinionTests()),
    copyEvidence: guarded(() => copyEvidence(app)),
    listRuns: () => app.history.list(),
    openRun: guarded((id) => app.history.open(id)),
    chooseModel: guarded(() => pickModel(app.keys)),
    getStarted: guarded(() => openWalkthrough(app.context.extension.id)),
    showLog: () => app.log.show(),
  };
}
