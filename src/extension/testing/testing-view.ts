import type * as vscode from 'vscode';
import type { TestResult } from '../../core/domain/tests';
import { Coalesced, Owner } from '../lifetime';
import type { CurrentRun } from '../runs/current-run';
import type { Runs } from '../runs/runs';
import { listedTests } from './listed-tests';
import { TestList } from './test-list';

/** Keeps the failing and the proving tests of the run on show in the Testing view. */
export class TestingView extends Owner {
  private readonly rendering = this.own(new Coalesced(50, () => this.render()));
  private list?: TestList;
  /** The results on show, as JSON. Absent while they are dimmed. */
  private current?: string;

  constructor(
    private readonly currentRun: CurrentRun,
    private readonly runs: Runs,
    private readonly showError: (error: unknown) => void,
  ) {
    super();
    this.own({ dispose: () => this.remove() });
    this.own(currentRun.onDidChange(this.rendering.request));
  }

  /** The result behind an item, if it is one of this list. */
  testOf(item: vscode.TestItem): TestResult | undefined {
    return this.list?.testOf(item);
  }

  private render(): void {
    const { shown, atRest } = this.currentRun;
    if (this.list?.folder !== shown?.folder) this.remove();

    const tests = atRest && listedTests(atRest.session.result().checks);
    if (!atRest || !tests) return this.dim();
    if (tests.length === 0) return this.remove();

    const results = JSON.stringify(tests);
    if (results === this.current) return;
    this.current = results;
    this.list ??= new TestList(atRest.folder, (token) => this.verify(token));
    this.list.show(tests);
  }

  private dim(): void {
    if (this.current !== undefined) this.list?.markStale();
    this.current = undefined;
  }

  private remove(): void {
    this.list?.dispose();
    this.list = undefined;
    this.current = undefined;
  }

  private async verify(token: vscode.CancellationToken): Promise<void> {
    await this.currentRun.stoppableBy(token, () => this.runs.verifyAgain()).catch(this.showError);
    // Whoever asks for a test run expects results, even if they are the same.
    this.dim();
    this.rendering.request();
  }
}
