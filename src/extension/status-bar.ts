import * as vscode from 'vscode';
import { isMet } from '../core/domain/checks';
import type { RunResult } from '../core/domain/session';
import { STATUS_WORDS } from '../protocol';
import { Coalesced, Owner } from './lifetime';
import type { Stage } from './runs/stage';
import { withoutIcons } from './wording';

interface Look {
  icon: string;
  text: string;
  command: keyof typeof CLICKS;
  warning?: boolean;
}

const CLICKS = {
  stop: 'Click to stop.',
  showPanel: 'Click to show the panel.',
  verifyAgain: 'Click to verify again.',
  resume: 'Click to resume.',
};

function progress({ operation }: Stage, result: RunResult | undefined): string {
  if (operation === 'undo') return 'Undoing';
  if (!result) return 'Starting';
  const checks = `${result.checks.filter(isMet).length}/${result.checks.length} checks`;
  return `${operation === 'run' ? `Turn ${Math.max(result.counts.turns, 1)}` : 'Verifying'} · ${checks}`;
}

function verdict(result: RunResult, isFix: boolean): Look {
  const text = result.headline.charAt(0).toUpperCase() + result.headline.slice(1);
  if (result.verdict === 'verified') return { icon: 'pass-filled', text, command: 'showPanel' };
  if (isFix && !result.stopReason)
    return { icon: 'debug-pause', text: 'Interrupted', command: 'resume', warning: true };
  if (result.headline === 'stale')
    return { icon: 'history', text, command: 'verifyAgain', warning: true };
  if (result.stopReason === 'cancelled')
    return { icon: 'debug-stop', text: `Stopped, ${result.headline}`, command: 'showPanel' };
  return {
    icon: result.stopReason === 'finished' ? 'circle-large' : 'error',
    text,
    command: 'showPanel',
  };
}

function lookOf(stage: Stage, result: RunResult | undefined): Look | undefined {
  if (stage.isAsking)
    return { icon: 'bell-dot', text: 'Waiting for you', command: 'showPanel', warning: true };
  if (stage.isBusy) return { icon: 'loading~spin', text: progress(stage, result), command: 'stop' };
  return result && verdict(result, stage.shown?.session.state.mode === 'fix');
}

/** Progress while something runs, and afterwards the verdict. */
export class StatusBar extends Owner {
  private readonly item = this.own(
    vscode.window.createStatusBarItem('status', vscode.StatusBarAlignment.Left),
  );

  constructor(private readonly stage: Stage) {
    super();
    this.item.name = 'proofloop';
    this.own(stage.onDidChange(this.own(new Coalesced(50, () => this.render())).request));
  }

  private render(): void {
    const { item, stage } = this;
    const result = stage.shown?.session.result();
    const look = lookOf(stage, result);
    if (!look) return item.hide();

    const folder = stage.shown?.folder.label;
    const text = folder ? `${look.text} (${folder})` : look.text;
    const checks =
      result?.checks.map(({ title, status }) => `${title}: ${STATUS_WORDS[status]}`) ?? [];
    item.text = `$(${look.icon}) ${withoutIcons(text)}`;
    item.command = `proofloop.${look.command}`;
    item.tooltip = [`proofloop: ${text}`, ...checks, CLICKS[look.command]].join('\n');
    item.accessibilityInformation = {
      label: `proofloop: ${text}. ${CLICKS[look.command]}`,
      role: 'button',
    };
    item.backgroundColor = look.warning
      ? new vscode.ThemeColor('statusBarItem.warningBackground')
      : undefined;
    item.show();
  }
}
