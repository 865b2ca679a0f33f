import * as vscode from 'vscode';
import { isMet } from '../core/domain/checks';
import type { RunResult } from '../core/domain/session';
import type { RunState } from '../core/domain/state';
import { STATUS_WORDS } from '../protocol';
import { Coalesced, Owner } from './lifetime';
import type { CurrentRun } from './runs/current-run';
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

function progressText({ operation }: CurrentRun, result: RunResult | undefined): string {
  if (operation === 'undo') return 'Undoing';
  if (!result) return 'Starting';
  const met = result.checks.filter(isMet).length;
  const turn = Math.max(result.counts.turns, 1);
  const activity = operation === 'run' ? `Turn ${turn}` : 'Verifying';
  if (result.checks.length === 0) return activity;
  return `${activity} · ${met}/${result.checks.length} checks`;
}

function verdictLook(result: RunResult, { stop }: RunState): Look {
  const text = result.label.charAt(0).toUpperCase() + result.label.slice(1);
  const canResume = result.nextSteps.some(({ type }) => type === 'resume');
  if (result.verdict === 'verified') return { icon: 'pass-filled', text, command: 'showPanel' };
  if (result.plan) return { icon: 'list-ordered', text, command: 'showPanel', warning: true };
  if (canResume && (!stop || stop.interrupted)) {
    return { icon: 'debug-pause', text: 'Interrupted', command: 'resume', warning: true };
  }
  if (result.outcome === 'answered') return { icon: 'comment', text, command: 'showPanel' };
  if (result.outcome === 'stale') {
    return { icon: 'history', text, command: 'verifyAgain', warning: true };
  }
  if (result.stopReason === 'cancelled') {
    return { icon: 'debug-stop', text: `Stopped, ${result.label}`, command: 'showPanel' };
  }
  return {
    icon: result.stopReason === 'finished' ? 'circle-large' : 'error',
    text,
    command: 'showPanel',
  };
}

function lookOf(currentRun: CurrentRun, result: RunResult | undefined): Look | undefined {
  if (currentRun.isAsking) {
    return { icon: 'bell-dot', text: 'Waiting for you', command: 'showPanel', warning: true };
  }
  if (currentRun.isBusy) {
    return { icon: 'loading~spin', text: progressText(currentRun, result), command: 'stop' };
  }
  const session = currentRun.shown?.session;
  if (session?.isLiveElsewhere) {
    return { icon: 'loading~spin', text: 'Running elsewhere', command: 'showPanel' };
  }
  return session && result && verdictLook(result, session.state);
}

/** Progress while something runs, and afterwards the verdict. */
export class StatusBar extends Owner {
  private readonly item = this.own(
    vscode.window.createStatusBarItem('status', vscode.StatusBarAlignment.Left),
  );

  private drawn = '';

  constructor(private readonly currentRun: CurrentRun) {
    super();
    this.item.name = 'proofloop';
    const { request } = this.own(new Coalesced(50, () => this.render()));
    this.own(currentRun.onDidChange(request));
  }

  private render(): void {
    const { item, currentRun } = this;
    const result = currentRun.shown?.session.result();
    const look = lookOf(currentRun, result);
    const folder = currentRun.shown?.folder.label;
    const checks =
      result?.checks.map(({ title, status }) => `${title}: ${STATUS_WORDS[status]}`) ?? [];
    // The editor draws the item anew for each assignment, changed or not.
    const contents = JSON.stringify([look, folder, checks]);
    if (contents === this.drawn) return;
    this.drawn = contents;
    if (!look) return item.hide();

    const text = folder ? `${look.text} (${folder})` : look.text;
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
