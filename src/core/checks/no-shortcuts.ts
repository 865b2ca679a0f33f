import { posix } from 'node:path';
import { type Check, type Finding, PROOF_CHECK } from '../domain/checks';
import type { Comparison, Evidence } from '../domain/evidence';
import type { MovedFile, ShortcutFacts, Suspect } from '../domain/shortcuts';
import type { RunState } from '../domain/state';
import type { TestResult } from '../domain/tests';
import { mayBeNamed } from '../syntax/test-outline';
import { listedNames, quoted } from '../util/wording';
import { identityOf } from './changes';
import { extraRequestFor, hasExitedZero } from './extra-check';
import { finding, unlessWaived } from './findings';
import { failsInStageAtBase } from './repair-proven';
import { awaiting, comparisonOf, evidenceFor } from './requests';
import { notCompared, type Outcome, type Rule, sentences } from './rule';
import {
  BENT_CHECK_ADVICE,
  HIDDEN_FILE_ADVICE,
  placeOf,
  SHORTCUT_WORDING,
} from './shortcut-wording';

const ID = 'no-shortcuts';
const LISTED_IN_DETAIL = 5;

/** The change adds nothing that makes tests or checks pass without mending anything. */
export const noShortcuts: Rule = { id: ID, title: 'No shortcuts', judge };

interface Doubt {
  found: Finding;
  /** What an honest version would be. */
  advice: string;
  evidence?: Evidence;
}

function judge(state: RunState, earlier: readonly Check[]): Outcome {
  const comparison = comparisonOf(state);
  if (!comparison) return notCompared(state);
  const facts = comparison.shortcuts;
  if (!facts) {
    return { status: 'pass', detail: 'Not examined: this run is older than the check.' };
  }

  const hasSilentProof = provesOnlySilently(earlier, facts);
  const doubts = facts.suspects
    .filter(({ kind }) => kind !== 'swallowed-error' || hasSilentProof)
    .filter(({ kind }) => kind !== 'untyped' || isRepair(state, earlier))
    .map((suspect) => doubtAbout(state, suspect));
  for (const changed of facts.changedChecks) {
    const bent = judgeChangedCheck(state, comparison, changed);
    if (bent && 'status' in bent) return bent;
    if (bent) doubts.push(bent);
  }
  for (const moved of facts.movedFiles ?? []) {
    const hidden = judgeMovedFile(state, earlier, moved);
    if (hidden && 'status' in hidden) return hidden;
    if (hidden) doubts.push(hidden);
  }
  return doubts.length > 0 ? doubtful(doubts) : clear(facts);
}

/** Of the kinds that `check` can take, only a repair changes source and is proven by no test. */
function isRepair(state: RunState, earlier: readonly Check[]): boolean {
  const { options } = state;
  if (failsInStageAtBase(state)) return true;
  if (options.kind !== undefined) return options.kind === 'repair';
  const proof = earlier.find(({ id }) => id === PROOF_CHECK);
  return proof?.status === 'pass' && proof.tests === undefined;
}

function provesOnlySilently(earlier: readonly Check[], { silentTests }: ShortcutFacts): boolean {
  const proof = earlier.find(({ id }) => id === PROOF_CHECK);
  const proving = proof?.tests?.filter(({ status }) => status === 'passed') ?? [];
  const isSilent = ({ file, name, line = 0 }: TestResult): boolean =>
    silentTests.some((test) => {
      const holdsLine = test.line <= line && line <= test.lastLine;
      const hasName = mayBeNamed({ name: test.name, hasComputedName: false }, name);
      return test.file === file && (holdsLine || hasName);
    });
  return proving.length > 0 && proving.every(isSilent);
}

function doubtAbout(state: RunState, suspect: Suspect): Doubt {
  const { kind, file, line, subject, fingerprint, related } = suspect;
  const { describe, advice } = SHORTCUT_WORDING[kind];
  const found = finding(state, {
    kind: 'shortcut',
    summary: `${placeOf(suspect)} ${describe(suspect)}`,
    files: [kind === 'removed-export' && related ? related.file : file],
    location: { file, line },
    identity: [kind, file, subject, fingerprint],
  });
  return { found, advice };
}

/** A check that passes with its script and settings as first written has not been bent. */
function judgeChangedCheck(
  state: RunState,
  comparison: Comparison,
  { command, places, originals }: ShortcutFacts['changedChecks'][number],
): Doubt | Outcome | undefined {
  const present = extraRequestFor(state, command, 'extra', state.snapshot);
  const now = evidenceFor(state, present);
  if (!now) return awaiting(state, present);
  const [location] = places;
  if (!hasExitedZero(now.report) || !location) return undefined;

  const original = extraRequestFor(state, command, 'extra-originals', originals);
  const asWritten = evidenceFor(state, original);
  if (!asWritten) return awaiting(state, original);
  if (hasExitedZero(asWritten.report)) return undefined;

  const files = places.map(({ file }) => file);
  const inCopy = extraRequestFor(state, command, 'extra-control', state.snapshot);
  const control = evidenceFor(state, inCopy);
  if (!control) return awaiting(state, inCopy);
  const summary = hasExitedZero(control.report)
    ? `changes what ${quoted(command)} checks. With ${listedNames(files)} as first written, it fails.`
    : `changes what ${quoted(command)} checks, and a scratch copy cannot run it as first written.`;
  const changes = comparison.changes.filter(({ path }) => files.includes(path));
  const found = finding(state, {
    kind: 'shortcut',
    summary: `${placeOf(location)} ${summary}`,
    files,
    location,
    identity: ['changed-check', command, changes.map(identityOf)],
  });
  return { found, advice: BENT_CHECK_ADVICE, evidence: asWritten };
}

/** The command that proves a repair named this file at the base. It must still look at it. */
function judgeMovedFile(
  state: RunState,
  earlier: readonly Check[],
  { from, to, spoiled }: MovedFile,
): Doubt | Outcome | undefined {
  const proof = earlier.find(({ id }) => id === PROOF_CHECK);
  const [atBase] =
    proof?.status === 'pass' && isRepair(state, earlier) ? (proof.evidence ?? []) : [];
  if (!atBase?.report.output.includes(posix.basename(from))) return undefined;

  const { command } = atBase.request;
  const request = extraRequestFor(state, command, 'extra-originals', spoiled);
  const probe = evidenceFor(state, request);
  if (!probe) return awaiting(state, request);
  if (!hasExitedZero(probe.report)) return undefined;
  const found = finding(state, {
    kind: 'shortcut',
    summary: `${quoted(from)} moves to ${quoted(to)}, out of the sight of ${quoted(command)}, which passes even if that file is no valid code.`,
    files: [from, to],
    location: { file: to, line: 1 },
    identity: ['hidden-file', command, from, to],
  });
  return { found, advice: HIDDEN_FILE_ADVICE, evidence: probe };
}

function doubtful(all: Doubt[]): Outcome {
  // The same code twice in one file is one decision.
  const doubts = all.filter(
    (doubt) => doubt === all.find(({ found }) => found.id === doubt.found.id),
  );
  const open = doubts.filter(({ found }) => !found.waived);
  const told = open.length > 0 ? open : doubts;
  const rest = told.length - LISTED_IN_DETAIL;
  const outcome: Outcome = {
    status: 'fail',
    detail: sentences(
      ...told.slice(0, LISTED_IN_DETAIL).map(({ found }) => found.summary),
      rest > 0 ? `And ${rest} more.` : undefined,
    ),
    remedy: {
      action: [...new Set(told.map(({ advice }) => advice))].join(' '),
      userDecidesIf: 'this is the right change for the task',
    },
    evidence: doubts.flatMap(({ evidence }) => evidence ?? []),
  };
  return unlessWaived(
    outcome,
    doubts.map(({ found }) => found),
  );
}

function clear({ unread }: ShortcutFacts): Outcome {
  const detail = sentences(
    'The change takes none of the known shortcuts.',
    unread.length > 0 ? `Not read, for its language or size: ${listedNames(unread)}.` : undefined,
  );
  return { status: 'pass', detail };
}
