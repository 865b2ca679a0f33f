import * as vscode from 'vscode';
import type { RunOptions } from '../../core/domain/options';
import type { Host } from '../../core/domain/ports';
import type { UndoResult } from '../../core/domain/review';
import type { RunRequest, RunResult, Session } from '../../core/domain/session';
import {
  changeTestCommand,
  isPlanning,
  kindTakesOpinion,
  mayOfferOpinion,
  startCheck,
  startFix,
  startQuestion,
  strengtheningMessage,
} from '../../core/session';
import { listed } from '../../core/util/wording';
import { chooseFolder, type Folder, requireTrust } from '../folders';
import type { ModelChoice } from '../models/choice';
import { notify } from '../notify';
import type { Panel } from '../panel';
import type { Reverification } from '../panel/actions';
import { FIX_TASK, Problem, SHOW_PANEL, commandButton } from '../problems';
import { confirmUndo } from '../review/confirm';
import { unneededNotice } from '../review/notices';
import { checkOptions, runOptions, toolServers, wantsSecondOpinion } from '../settings';
import type { Draft, Task } from '../tasks/task';
import type { Background } from './background';
import type { CurrentRun } from './current-run';

type Resumption = Pick<RunRequest, 'message' | 'attachments' | 'strengthens' | 'options' | 'plan'>;

export interface RunsParts {
  currentRun: CurrentRun;
  panel: Panel;
  background: Background;
  models: ModelChoice;
  hostFor: (folder: Folder) => Host;
  /** For errors of work that nobody waits for. */
  showError: (error: unknown) => void;
}

/** Starts, resumes and verifies runs. */
export class Runs {
  constructor(private readonly parts: RunsParts) {}

  /** Resolves as soon as the run has begun, or it is clear that it will not. */
  async fix({ kind, scope, noProof, plan, secondOpinion: asked, ...task }: Task): Promise<boolean> {
    // The run keeps this choice, so that no later setting takes a check away from it.
    const secondOpinion = kindTakesOpinion(kind) && (asked ?? wantsSecondOpinion());
    return this.launch(startFix, task, { kind, scope, noProof, plan, secondOpinion });
  }

  ask(question: Draft): Promise<boolean> {
    return this.launch(startQuestion, question, {});
  }

  private async launch(
    start: typeof startFix,
    { folder, goal, context, attachments }: Draft,
    terms: Partial<RunOptions>,
  ): Promise<boolean> {
    const { currentRun, models } = this.parts;
    currentRun.requireFree();
    const options = { ...runOptions(folder.uri), ...terms };
    const servers = toolServers();
    const chosen = await models.forRun(folder);

    return new Promise((resolve) => {
      void this.judge('run', async (signal) => {
        const request = {
          root: folder.root,
          goal,
          context,
          attachments,
          options: { ...options, ...chosen.recorded },
          signal,
        };
        const session = await this.begin(folder, (host) => start(host, request));
        resolve(true);
        return session.run({ models: chosen.models, servers, signal });
      })
        .catch(this.parts.showError)
        .finally(() => resolve(false));
    });
  }

  /** Resolves as soon as the run goes on. */
  async resume({ options: added, ...request }: Resumption = {}): Promise<void> {
    const { session, folder } = this.parts.currentRun.requireIdle();
    if (session.state.mode === 'check') {
      throw new Problem(
        'These changes were only verified, so there is no run to resume.',
        FIX_TASK,
      );
    }
    const options = runOptions(folder.uri);
    const servers = toolServers();
    const chosen = await this.parts.models.forRun(folder);
    this.judge('run', (signal) =>
      session.run({
        ...request,
        models: chosen.models,
        servers,
        signal,
        options: { ...options, ...chosen.recorded, ...added },
      }),
    ).catch(this.parts.showError);
  }

  /** Hands the model the faults that survived, and the lines that no test runs. */
  async strengthen(): Promise<void> {
    const { session, folder } = this.parts.currentRun.requireIdle();
    const { strength, verdict } = session.result();
    const message = strength && strengtheningMessage(strength);
    if (message === undefined) {
      throw new Problem(
        'No weak spot is known in the tests of the files as they are.',
        commandButton('Plant faults', 'proofloop.plantFaults'),
      );
    }
    // As a follow-up it would be a new claim, and what is not met would drop out of the verdict.
    if (session.state.verified && verdict !== 'verified') {
      throw new Problem(
        'The change is no longer verified. Settle that first, and then strengthen its tests.',
        SHOW_PANEL,
      );
    }
    await this.parts.models.requireChosen();
    if (session.state.mode === 'check') {
      await this.launch(startFix, { folder, goal: message }, { kind: 'tests' });
    } else {
      await this.resume({ message, strengthens: true });
    }
  }

  async askOpinion(): Promise<void> {
    const { state } = this.parts.currentRun.requireIdle().session;
    if (!state.options.secondOpinion && !mayOfferOpinion(state)) {
      throw new Problem(
        'A second opinion tests a task. It needs a run with a test command, whose change makes the code behave differently.',
        FIX_TASK,
      );
    }
    await this.parts.models.requireChosen();
    await this.resume({ options: { secondOpinion: true } });
  }

  /** Adds the second opinion's tests to the project, and judges the run with them. */
  async addOpinionTests(): Promise<void> {
    const { session, folder } = this.parts.currentRun.requireIdle();
    const options = checkOptions(folder.uri);
    await this.judge('verify', async (signal) => {
      const { added, present, conflicts } = await session.addOpinionTests();
      if (conflicts.length > 0) {
        const text = `No tests were added to ${listed(conflicts)}: the same lines have changed since.`;
        void notify('warning', text);
      } else if (added.length === 0) {
        void notify('information', `The project has the tests of ${listed(present)} already.`);
      }
      return added.length > 0 ? session.verify({ signal, options }) : session.result();
    });
  }

  /** Asks for another test command, and judges the run on show with it. */
  async changeTestCommand(): Promise<void> {
    const { currentRun, panel, hostFor } = this.parts;
    const { shown } = currentRun;
    requireTrust();
    const folder = shown?.folder ?? (await chooseFolder());
    if (!folder) return;
    const settings = checkOptions(folder.uri);
    if (settings.testCommand !== undefined) {
      await vscode.commands.executeCommand(
        'workbench.action.openWorkspaceSettings',
        'proofloop.testCommand',
      );
      return;
    }
    const state = shown?.session.state;
    const options = { ...settings, testCommand: state?.options.testCommand };
    await panel.reveal({ focus: true });
    const testCommand = await currentRun.perform('verify', (signal) =>
      changeTestCommand(hostFor(folder), { root: folder.root, options, signal }),
    );
    const hasClaim = state !== undefined && state.mode !== 'ask' && !isPlanning(state);
    if (testCommand !== undefined && hasClaim) await this.verifyAgain({ options: { testCommand } });
  }

  /** Judges the run on show against today's files. */
  async verifyAgain({ kind, options, ...request }: Reverification = {}): Promise<void> {
    const { session, folder } = this.parts.currentRun.requireIdle();
    await this.judge('verify', (signal) =>
      session.verify({
        ...request,
        signal,
        options: { ...checkOptions(folder.uri), kind, ...options },
      }),
    );
  }

  /** Judges whatever differs from `base`, whoever changed it. */
  async check(folder: Folder, base?: string): Promise<RunResult | undefined> {
    const options = checkOptions(folder.uri);
    return this.judge('verify', async (signal) => {
      const session = await this.begin(folder, (host) =>
        startCheck(host, { root: folder.root, base, options, signal, keepsWaivers: true }),
      );
      return session.verify({ signal });
    });
  }

  async undoUnneeded(): Promise<void> {
    const { session } = this.parts.currentRun.requireIdle();
    if (session.state.mode === 'check') {
      throw new Problem('Nothing was undone. These changes are your own, and were only verified.');
    }
    let wasDeclined = false;
    const confirm = async (preview: UndoResult): Promise<boolean> => {
      wasDeclined = !(await confirmUndo(preview));
      return !wasDeclined;
    };
    const outcome = await this.parts.currentRun.perform('undo', (signal) =>
      session.undoUnneeded({ signal, confirm }),
    );
    if (!outcome || wasDeclined) return;
    this.examine(outcome.result);
    void notify('information', unneededNotice(outcome));
  }

  /** Puts a new run on show. If it cannot start, the last one comes back. */
  private async begin(folder: Folder, start: (host: Host) => Promise<Session>): Promise<Session> {
    const { currentRun, hostFor } = this.parts;
    let shown = currentRun.shown;
    currentRun.show(undefined);
    try {
      shown = { session: await start(hostFor(folder)), folder };
      return shown.session;
    } finally {
      currentRun.show(shown);
    }
  }

  private async judge(
    operation: 'run' | 'verify',
    work: (signal: AbortSignal) => Promise<RunResult>,
  ): Promise<RunResult | undefined> {
    void this.parts.panel.reveal();
    const result = await this.parts.currentRun.perform(operation, work);
    if (result) this.examine(result);
    return result;
  }

  private examine(result: RunResult): void {
    this.parts.background.afterVerdict(result).catch(this.parts.showError);
  }
}
