// What the page fetches when a row is opened, and the whole texts behind it.
import type { Check } from '../../core/domain/checks';
import { UsageError } from '../../core/domain/errors';
import type { Evidence } from '../../core/domain/evidence';
import type { FilePatch } from '../../core/domain/files';
import type { Session } from '../../core/domain/session';
import type { Action } from '../../core/domain/state';
import { type TestRef, type TestResult, testKey } from '../../core/domain/tests';
import type { Reply, RequestKind, RequestOf, TextSource } from '../../protocol';
import type { Presenter } from './presenter';
import { callDetail } from './views/calls';
import { evidenceDetail } from './views/checks';
import { section, turnDetail, turnText } from './views/turn';

const HUNK_HEADER = /^@@ /m;

export interface NamedText {
  /** A file name, whose ending picks the language. */
  name: string;
  text: string;
}

export async function detailOf(
  presenter: Presenter,
  request: RequestOf<'call' | 'evidence' | 'turn' | 'line-counts'>,
): Promise<Reply<RequestKind>> {
  const session = required(presenter.session);
  switch (request.kind) {
    case 'call': {
      const action = required(session.state.actions.get(request.id));
      return callDetail(action, await patchesOf(session, action));
    }
    case 'evidence':
      return evidenceDetail(...evidenceOf(session, request));
    case 'turn':
      return turnDetail(await session.turn(request.number));
    case 'line-counts':
      return (await session.patches()).map(lineCounts);
  }
}

export async function wholeText(presenter: Presenter, source: TextSource): Promise<NamedText> {
  if (source.of === 'card') {
    const { patches = [] } = required(presenter.cards.promptOf(source.id));
    return { name: 'proposed.diff', text: joinPatches(patches) };
  }
  const session = required(presenter.session);
  switch (source.of) {
    case 'call': {
      const action = required(session.state.actions.get(source.id));
      const patches = await patchesOf(session, action);
      const text =
        section('Arguments', action.call.arguments) +
        section('Result', action.result?.output) +
        section('Changes', joinPatches(patches));
      return { name: patches.length ? 'call.diff' : 'call.txt', text: text.trimStart() };
    }
    case 'evidence': {
      const [, { request, report }] = evidenceOf(session, source);
      const tests = report.tests
        .map(({ status, file, name }) => `${status}\t${file}\t${name}`)
        .join('\n');
      return {
        name: `${request.purpose}.log`,
        text: `$ ${request.command}${section('Output', report.output)}${section('Tests', tests)}`,
      };
    }
    case 'opinion': {
      const patches = await session.opinionTests();
      if (patches.length === 0) {
        throw new UsageError('This run has no tests from a second opinion.');
      }
      return { name: 'second opinion.diff', text: joinPatches(patches) };
    }
    case 'turn':
      return {
        name: `turn ${source.number}.txt`,
        text: turnText(await session.turn(source.number)),
      };
  }
}

/** The page has only a shortened failure; the model should get the runner's own. */
export function failedTest(presenter: Presenter, wanted: TestRef): TestResult {
  const { checks } = required(presenter.session).result();
  const suites = checks
    .flatMap(({ evidence = [] }) => evidence)
    .filter(({ request }) => request.purpose === 'suite');
  const tests = [
    ...suites.flatMap(({ report }) => report.tests),
    ...checks.flatMap(({ tests = [] }) => tests),
  ];
  return required(
    tests.find((test) => test.status === 'failed' && testKey(test) === testKey(wanted)),
  );
}

function evidenceOf(
  session: Session,
  { check: id, index }: { check: string; index: number },
): [Check, Evidence] {
  const check = required(session.result().checks.find((check) => check.id === id));
  return [check, required(check.evidence?.[index])];
}

async function patchesOf(session: Session, action: Action): Promise<FilePatch[]> {
  return action.changes.length ? session.patches(action.call.id) : [];
}

function joinPatches(patches: FilePatch[]): string {
  return patches.map(({ patch }) => patch).join('\n');
}

function lineCounts({ path, patch }: FilePatch): Reply<'line-counts'>[number] {
  const start = patch.search(HUNK_HEADER);
  const hunks = start < 0 ? '' : patch.slice(start);
  return {
    path,
    added: hunks.match(/\n\+/g)?.length ?? 0,
    removed: hunks.match(/\n-/g)?.length ?? 0,
  };
}

function required<Value>(value: Value | undefined): Value {
  if (value === undefined) throw new Error('That is no longer part of the run on show.');
  return value;
}
