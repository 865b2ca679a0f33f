import * as vscode from 'vscode';
import { Coalesced, Owner } from './lifetime';
import type { Review } from './review/review';
import type { Stage } from './runs/stage';

/** The facts that the manifest's `when` clauses ask for. */
export class ContextKeys extends Owner {
  private readonly published = new Map<string, string>();

  constructor(
    private readonly stage: Stage,
    private readonly review: Review,
  ) {
    super();
    const { request } = this.own(new Coalesced(0, () => this.publish()));
    this.own(stage.onDidChange(request));
    this.own(review.onDidChange(request));
  }

  private publish(): void {
    const { stage, review } = this;
    const facts = {
      hasRun: stage.shown !== undefined,
      busy: stage.operation !== undefined,
      reviewing: review.files.length > 0,
      // `resourcePath` is the first for a local file, and the second for a remote or read-only one.
      reviewPaths: review.files.flatMap(({ uri }) => [uri.fsPath, uri.path]),
    };
    for (const [name, value] of Object.entries(facts)) {
      if (this.published.get(name) === JSON.stringify(value)) continue;
      this.published.set(name, JSON.stringify(value));
      void vscode.commands.executeCommand('setContext', `proofloop.${name}`, value);
    }
  }
}
