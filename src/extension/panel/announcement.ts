import * as vscode from 'vscode';
import type { Prompt } from '../../core/domain/prompts';
import { printableText } from '../../core/util/wording';
import { oneLine, withoutLinks } from '../wording';

/** A panel that is opening is not yet visible, and needs no announcement. */
const DELAY_MS = 500;
const SHOW_LINK = '[Show](command:proofloop.showPanel)';

/** Tells of a card that waits in a hidden panel, until it is disposed of. */
export class Announcement implements vscode.Disposable {
  private readonly timer: NodeJS.Timeout;
  private close?: () => void;

  constructor(prompt: Prompt, isSeen: () => boolean) {
    this.timer = setTimeout(() => {
      if (!isSeen()) this.show(prompt);
    }, DELAY_MS);
  }

  dispose(): void {
    clearTimeout(this.timer);
    this.close?.();
  }

  /** Of all notifications, only one that shows progress can be closed by its extension. */
  private show({ kind, title }: Prompt): void {
    // A question is the model's Markdown, which a notification cannot draw.
    const subject = kind === 'question' ? 'The model has a question.' : oneLine(title, 120);
    const text = `proofloop is waiting for you: ${withoutLinks(printableText(subject))} ${SHOW_LINK}`;
    const closed = new Promise<void>((resolve) => {
      this.close = resolve;
    });
    const location = vscode.ProgressLocation.Notification;
    void vscode.window.withProgress({ location, title: text }, () => closed);
  }
}
