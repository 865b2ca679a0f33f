import type { RunResult } from '../../core/domain/session';
import { Problem, commandButton } from '../problems';
import { canPlantFaults, isProven } from '../proven';
import { faultSettings, labelSettings } from '../settings';
import type { CurrentRun } from './current-run';

/** What is found out after a verdict: labels, and planted faults. It gives way to any other work. */
export class Background {
  constructor(private readonly currentRun: CurrentRun) {}

  /** Does what the settings ask for, one thing after the other. */
  async afterVerdict(result: RunResult): Promise<void> {
    if (result.stopReason === 'cancelled') return;
    const { uri } = this.currentRun.requireShown().folder;
    const wantsLabels = isProven(result) && labelSettings(uri).labelHunks;
    if (wantsLabels && !(await this.label())) return;
    const wantsFaults = canPlantFaults(result) && faultSettings(uri).plantFaults;
    if (wantsFaults && !this.currentRun.operation) await this.plant();
  }

  /** Resolves to false if it was stopped, or had to give way. */
  async label(): Promise<boolean> {
    const { session, folder } = this.currentRun.requireIdle();
    const hasEnded = await this.currentRun.perform('explain', async (signal) => {
      await session.explain({ signal, budgetSeconds: labelSettings(folder.uri).labelSeconds });
      return !signal.aborted;
    });
    return hasEnded === true;
  }

  async plantOnRequest(): Promise<void> {
    if (!canPlantFaults(this.currentRun.requireIdle().session.result())) {
      throw new Problem(
        'Faults are planted only once the tests have passed on the files as they are.',
        commandButton('Verify changes', 'proofloop.verify'),
      );
    }
    await this.plant();
  }

  private async plant(): Promise<void> {
    const { session, folder } = this.currentRun.requireIdle();
    const budgetSeconds = faultSettings(folder.uri).plantSeconds;
    await this.currentRun.perform('measure', (signal) =>
      session.measureStrength({ signal, budgetSeconds }),
    );
  }
}
