import * as vscode from 'vscode';
import type { NamedText } from './details';

const SCHEME = 'proofloop-record';

/** Shows long texts in read-only editors, which can search them and never ask to be saved. */
export class Documents implements vscode.Disposable {
  private readonly texts = new Map<string, string>();
  private opened = 0;
  private readonly registrations = vscode.Disposable.from(
    vscode.workspace.registerTextDocumentContentProvider(SCHEME, {
      provideTextDocumentContent: ({ query }) =>
        this.texts.get(query) ?? 'Open this record again from the proofloop panel.',
    }),
    vscode.workspace.onDidCloseTextDocument(({ uri }) => {
      if (uri.scheme === SCHEME) this.texts.delete(uri.query);
    }),
  );

  async show({ name, text }: NamedText): Promise<void> {
    const query = `${Date.now()}-${++this.opened}`;
    this.texts.set(query, text);
    await vscode.window.showTextDocument(
      vscode.Uri.from({ scheme: SCHEME, path: `/${name}`, query }),
      { preview: true },
    );
  }

  dispose(): void {
    this.registrations.dispose();
  }
}
