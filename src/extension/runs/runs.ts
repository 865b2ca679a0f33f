import * as vscode from 'vscode';
import type { RunOptions } from '../../core/domain/options';
import type { Host } from '../../core/domain/ports';
import type { UndoResult } from '../../core/domain/review';
import type { RunResult, Session } from '../../core/domain/session';
import { startCheck, startFix, startQuestion } from '../../core/session';
import { requireTrust } from '../folders';
import type { Folder } from '../folders';
import type { ModelChoice } from '../models/choice';
import { notify } from '../notify';
import type { Panel } from '../panel';
import type { Reverification } from '../panel/actions';
import { FIX_TASK, Problem } from '../problems';
import { isProven } from '../proven';
import { confirmUndo } from '../review/confirm';
import { unneededNotice } from '../review/notices';
import { checkOptions, labelSettings, runOptions } from '../settings';
import type { Draft, Task } from '../tasks/task';
import type { ShownRun, CurrentRun } from './current-run';

export interface RunsParts {
  currentRun: CurrentRun;
  panel: Panel;
  models: ModelChoice;
  hostFor: (folder: Folder) => Host;
  /** For errors of work that nobody waits for. */
  showError: (error: unknown) => void;
}

/** Starts, resumes, verifies and labels runs. */
export class Runs {
  constructor(private readonly parts: RunsParts) {}

  /** Resolves as soon as the run has begun, or it is clear that it will not. */
  fix({ kind, scope, noProof, ...task }: Task): Promise<boolean> {
    return this.launch(startFix, task, { kind, scope, noProof });
  }

  ask(question: Draft): Promise<boolean> {
    return this.launch(startQuestion, question, {});
  }

  private async launch(
    start: typeof startFix,
    { folder, goal, context }: Draft,
    terms: Partial<RunOptions>,
  ): Promise<boolean> {
    const { currentRun, models } = this.parts;
    currentRun.requireFree();
    const options = { ...runOptions(folder.uri), ...terms };
    const chosen = await models.forRun(folder);

    return new Promise((resolve) => {
      void this.judge('run', async (signal) => {
        const request = {
          root: folder.root,
          goal,
          context,
          options: { ...options, ...chosen.recorded },
          signal,
        };
        const session = await this.begin(folder, (host) => start(host, request));
        resolve(true);
        return session.run({ models: chosen.models, signal });
      })
        .catch(this.parts.showError)
        .finally(() => resolve(false));
    });
  }

  /** Resolves as soon as the run goes on. */
  async resume(message?: string): Promise<void> {
    const { session, folder } = this.requireIdleRun();
    if (session.state.mode === 'check') {
      throw new Problem(
        'These changes were only verified, so there is no run to resume.',
        FIX_TASK,
      );
    }
    const options = runOptions(folder.uri);
    const chosen = await this.parts.models.forRun(folder);
    this.judge('run', (signal) =>
      session.run({
        models: chosen.models,
        signal,
        message,
        options: { ...options, ...chosen.recorded },
      }),
    ).catch(this.parts.showError);
  }

  async offerResume(): Promise<void> {
    const reason = this.parts.currentRun.shown?.session.state.stop?.reason;
    if (reason !== undefined && reason !== 'cancelled') return;
    const message = 'The run stopped when its window closed. Its changes are still in place.';
    const answer = await vscode.window.showWarningMessage(message, 'Resume');
    if (answer) await this.resume();
  }

  /** Judges the run on show against today's files. */
  async verifyAgain({ kind, ...request }: Reverification = {}): Promise<void> {
    const { session, folder } = this.requireIdleRun();
    await this.judge('verify', (signal) =>
      session.verify({ ...request, signal, options: { ...checkOptions(folder.uri), kind } }),
    );
  }

  /** Judges whatever differs from `base`, whoever changed it. */
  async check(folder: Folder, base?: string): Promise<void> {
    const options = checkOptions(folder.uri);
    await this.judge('verify', async (signal) => {
      const session = await this.begin(folder, (host) =>
        startCheck(host, { root: folder.root, base, options, signal, keepsWaivers: true }),
      );
      return session.verify({ signal });
    });
  }

  async label(): Promise<void> {
    const { session, folder } = this.requireIdleRun();
    await this.parts.currentRun.perform('explain', (signal) =>
      session.explain({ signal, budgetSeconds: labelSettings(folder.uri).labelSeconds }),
    );
  }

  async undoUnneeded(): Promise<void> {
    const { session } = this.requireIdleRun();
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
    this.labelIfProven(outcome.result);
    void notify('information', unneededNotice(outcome));
  }

  private requireIdleRun(): ShownRun {
    requireTrust();
    this.parts.currentRun.requireFree();
    return this.parts.currentRun.requireShown();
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
  ): Promise<void> {
    void this.parts.panel.reveal();
    const result = await this.parts.currentRun.perform(operation, work);
    if (result) this.labelIfProven(result);
  }

  private labelIfProven(result: RunResult): void {
    if (!isProven(result) || result.stopReason === 'cancelled') return;
    const { folder } = this.parts.currentRun.requireShown();
    if (labelSettings(folder.uri).labelHunks) this.label().catch(this.parts.showError);
  }
}
