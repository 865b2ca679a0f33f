import * as vscode from 'vscode';
import { keyFromEnvironment } from '../../core/session';

function entryFor(baseUrl: string): string {
  const origin = URL.canParse(baseUrl) ? new URL(baseUrl).origin : baseUrl;
  return `key ${origin}`;
}

/** API keys in the editor's secret storage, each under the origin that it was entered for. */
export class Keys {
  private readonly seen = new Set<string>();

  constructor(private readonly storage: vscode.SecretStorage) {}

  /** Every key that this window has handled, to be kept out of logs, journals and prompts. */
  known(): string[] {
    return [...this.seen];
  }

  note(key: string | undefined): string | undefined {
    if (key) this.seen.add(key);
    return key || undefined;
  }

  async stored(baseUrl: string): Promise<string | undefined> {
    return this.note(await this.storage.get(entryFor(baseUrl)));
  }

  /** An empty entry says that the server needs no key, so the environment's is not sent to it. */
  async for(baseUrl: string): Promise<string | undefined> {
    const entry = await this.storage.get(entryFor(baseUrl));
    return this.note(entry ?? keyFromEnvironment(baseUrl, process.env));
  }

  async store(baseUrl: string, key: string | undefined): Promise<void> {
    await this.storage.store(entryFor(baseUrl), key ?? '');
  }

  async forget(baseUrl: string): Promise<void> {
    const had = await this.stored(baseUrl);
    await this.storage.delete(entryFor(baseUrl));
    void vscode.window.showInformationMessage(
      had
        ? 'The key for the present endpoint is forgotten.'
        : 'No key is stored for the present endpoint.',
    );
  }
}
