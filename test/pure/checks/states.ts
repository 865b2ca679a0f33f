// Run states in memory, made by the real reducer from the events that a gatherer would record.
import assert from 'node:assert/strict';
import { requestFor } from '../../../src/core/checks';
import type { ComparedChange } from '../../../src/core/domain/evidence';
import { runOptionsSchema } from '../../../src/core/domain/options';
import type { TestFailure, TestReport, TestResult } from '../../../src/core/domain/tests';
import { judge } from '../../../src/core/kinds';
import { applyEvent, initialState } from '../../../src/core/state';

export const SOURCE_FILE = 'src/cart.js';
export const OLD_FILE = 'test/cart.test.js';
export const NEW_FILE = 'test/discount.test.js';
export const FAILING_LINE = 5;

export const passed = (name, file = OLD_FILE): TestResult => ({ file, name, status: 'passed' });
export const skipped = (name, file = OLD_FILE): TestResult => ({ file, name, status: 'skipped' });

export function failed(name, file = OLD_FILE, more: Partial<TestFailure> = {}): TestResult {
  const location = { file, line: FAILING_LINE };
  return { file, name, status: 'failed', failure: failure({ location, ...more }) };
}

export function failure(more: Partial<TestFailure> = {}): TestFailure {
  return { kind: 'failure', message: '10 != 6', signature: '10 != 6', ...more };
}

export function report(tests: TestResult[] = [], more: Partial<TestReport> = {}): TestReport {
  const hasFailures = tests.some(({ status }) => status === 'failed') || more.errors?.length > 0;
  return {
    ending: 'exited',
    exitCode: hasFailures ? 1 : 0,
    runners: ['node'],
    tests,
    errors: [],
    isolatesFiles: true,
    output: '',
    durationMs: 1,
    ...more,
  };
}

export function edited(path, more: Partial<ComparedChange> = {}): ComparedChange {
  const testPath = path.startsWith('test/');
  const role = more.role ?? (testPath ? 'test' : 'source');
  return {
    path,
    before: { hash: 'before', mode: 'file' },
    after: { hash: 'after', mode: 'file' },
    role,
    inSource: role === 'source',
    inTests: role !== 'source',
    testPath,
    ...more,
  };
}
export const added = (path, more = {}) => edited(path, { before: null, ...more });
export const deleted = (path) => edited(path, { after: null });

/** A finished run, with the snapshots `base` and `present`, and their two mixtures. */
export class Run {
  state;

  constructor({ changes, options = {}, mode = 'check', bumped = [], versions = {}, ...facts }) {
    this.state = initialState({
      type: 'started',
      at: 0,
      format: 1,
      id: 'run',
      kind: mode as 'check' | 'fix',
      root: '/project',
      goal: '',
      options: runOptionsSchema.parse({ testCommand: 'test', ...options }),
      base: 'base',
      environment: { key: 'installed', versions },
    });
    const hasSource = changes.some(({ inSource }) => inSource);
    const hasTests = changes.some(({ inTests }) => inTests);
    // Like real snapshots, two that hold the same files have the same name.
    const mixture = (newSource, newTests) => {
      if (newSource === hasSource && newTests === hasTests && changes.length > 0) return 'present';
      if (newSource) return 'originals';
      return newTests ? 'old-source' : 'base';
    };
    const snapshot = mixture(hasSource, hasTests);
    const oldSource = mixture(false, hasTests);
    const originals = mixture(hasSource, false);
    const originalStages = changes.some(({ definesStage }) => definesStage) ? 'stages' : undefined;
    this.record({ type: 'changed', changes, snapshot });
    this.record({
      type: 'compared',
      comparison: { snapshot, changes, oldSource, originals, originalStages, bumped, ...facts },
    });
    this.record({ type: 'stopped', stop: { reason: 'finished', detail: '' } });
  }

  record(event) {
    applyEvent(this.state, { at: 0, ...event });
  }

  /** Serves what the checks need, until they need no more or `reportFor` has no answer. */
  gather(reportFor) {
    for (let runs = 0; runs < 20; runs++) {
      const request = judge(this.state).find(({ needs }) => needs)?.needs;
      const answer = request && reportFor(request);
      if (!answer) return;
      this.record({ type: 'evidence', evidence: { request, report: answer } });
    }
    assert.fail('the checks never stop asking for runs');
  }

  /** A run that no check asked for, such as one by the model. */
  recordRun(purpose, answer, more = {}) {
    const snapshot = purpose === 'baseline' ? this.state.base : this.state.snapshot;
    const request = requestFor(this.state, purpose, snapshot);
    this.record({ type: 'evidence', evidence: { request, report: answer, ...more } });
  }

  observe(seen) {
    this.record({ type: 'observed', snapshot: this.state.snapshot, unsaved: [], ...seen });
  }

  /** An edit after the checks, seen and compared as a refresh would. */
  editFiles() {
    const comparison = this.state.comparisons.get(this.state.snapshot);
    this.record({ type: 'compared', comparison: { ...comparison, snapshot: 'later' } });
    this.observe({ snapshot: 'later' });
  }

  addCommand(command, status) {
    const id = `call${this.state.actions.size}`;
    const calls = [{ id, name: 'run_command', arguments: '{}' }];
    const usage = { inputTokens: 0, outputTokens: 0 };
    this.record({ type: 'replied', text: '', calls, cutOff: false, usage });
    this.record({ type: 'action-started', id, approval: 'user', risky: true, command });
    if (status !== 'pending') this.record({ type: 'action-ended', id, status, output: '' });
  }

  approve(path, approver) {
    this.state.approvedPaths.set(path, approver);
  }

  waiveAll() {
    const findings = judge(this.state).flatMap((check) => check.findings ?? []);
    this.record({ type: 'waived', findings: findings.map(({ id }) => id) });
  }

  check(id) {
    return judge(this.state).find((check) => check.id === id);
  }
}
