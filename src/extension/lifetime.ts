import type * as vscode from 'vscode';

/** Owns listeners and other resources, and disposes of them once, in reverse order. */
export class Owner implements vscode.Disposable {
  private readonly owned: vscode.Disposable[] = [];

  protected own<Resource extends vscode.Disposable>(resource: Resource): Resource {
    this.owned.push(resource);
    return resource;
  }

  dispose(): void {
    for (const resource of this.owned.splice(0).reverse()) resource.dispose();
  }
}

/** Runs `work` soon after a request: once for a burst of them, and never twice at a time. */
export class Coalesced implements vscode.Disposable {
  private timer?: NodeJS.Timeout;
  private state: 'idle' | 'waiting' | 'working' | 'wanted-again' | 'disposed' = 'idle';

  /** `work` handles its own errors. */
  constructor(
    private readonly delayMs: number,
    private readonly work: () => void | Promise<void>,
  ) {}

  readonly request = (): void => {
    if (this.state === 'working') this.state = 'wanted-again';
    if (this.state !== 'idle') return;
    this.state = 'waiting';
    this.timer = setTimeout(() => {
      void this.run();
    }, this.delayMs);
  };

  dispose(): void {
    clearTimeout(this.timer);
    this.state = 'disposed';
  }

  private async run(): Promise<void> {
    this.state = 'working';
    try {
      await this.work();
    } finally {
      this.afterWork();
    }
  }

  private afterWork(): void {
    if (this.state === 'disposed') return;
    const again = this.state === 'wanted-again';
    this.state = 'idle';
    if (again) this.request();
  }
}
