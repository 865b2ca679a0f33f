import * as vscode from 'vscode';
import { Coalesced, Owner } from './lifetime';
import type { Review } from './review/review';
import type { CurrentRun } from './runs/current-run';

/** The facts that the manifest's `when` clauses ask for. */
export class ContextKeys extends Owner {
  private readonly published = new Map<string, string>();

  constructor(
    private readonly currentRun: CurrentRun,
    private readonly review: Review,
  ) {
    super();
    const { request } = this.own(new Coalesced(0, () => this.publish()));
    this.own(currentRun.onDidChange(request));
    this.own(review.onDidChange(request));
  }

  private publish(): void {
    const { currentRun, review } = this;
    const facts = {
      hasRun: currentRun.shown !== undefined,
      busy: currentRun.operation !== undefined,
      reviewing: review.files.length > 0,
      // `resourcePath` is `fsPath` for a local file, and `path` for a remote or read-only one.
      reviewPaths: review.files.flatMap(({ uri }) => [uri.fsPath, uri.path]),
    };
    for (const [name, value] of Object.entries(facts)) {
      const json = JSON.stringify(value);
      if (this.published.get(name) === json) continue;
      this.published.set(name, json);
      void vscode.commands.executeCommand('setContext', `proofloop.${name}`, value);
    }
  }
}
