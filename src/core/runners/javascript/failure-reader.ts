import { stripVTControlCharacters } from 'node:util';
import { MOST_THROWN } from '../../../hooks/protocol';
import type { TestFailure } from '../../domain/tests';
import { isTestPath, readText } from '../../project';
import { makeFailure, relativePath, type Roots } from '../failures';
import { kindOf } from './failure-kind';
import type { FailingCode } from './missing-symbol';
import type { ErrorRecord, TestRecord, Thrown } from './records';
import { type Frame, ownFrames } from './stack';
import { EMPTY_SOURCE, readTestSource, type TestSource } from './test-source';
import { type FailureWording, wordingWith } from './wording';

type Kind = TestFailure['kind'];

interface LocatedError {
  thrown: Thrown;
  frames: Frame[];
}

const MESSAGE_CHARACTERS = 8000;
const FRAMES_SHOWN = 6;
const FRAMES_READ = 3;
/** Of several errors in one test, the first kind here decides: one real failure is enough. */
const KINDS_BY_WEIGHT: Kind[] = ['failure', 'snapshot', 'missing-symbol', 'load'];
const REQUIRE_STACK = /\nRequire stack:(\n- .*)*/;
const SHOWS_DIFFERENCE = /\n[+-] |\bReceived\b/;

/** Turns what was thrown into failures, reading the test's source where the kind depends on it. */
export class FailureReader {
  private readonly sources = new Map<string, Promise<TestSource>>();
  private readonly wording: FailureWording;

  constructor(
    readonly roots: Roots,
    ownWording?: Partial<FailureWording>,
  ) {
    this.wording = wordingWith(ownWording);
  }

  async ofTest({ file, thrown = [], unrun }: TestRecord, cwd: string): Promise<TestFailure> {
    const all = thrown.length > 0 ? thrown : [{ message: 'The test failed.' }];
    const errors = all.slice(0, MOST_THROWN).map((each) => this.locate(each, cwd));
    if (unrun) return this.failureOf('load', errors, file);
    const kinds = await Promise.all(errors.map((error) => this.kindOf(error, file)));
    const kind = KINDS_BY_WEIGHT.find((candidate) => kinds.includes(candidate)) ?? 'failure';
    return this.failureOf(kind, errors, file);
  }

  async ofError({ file, thrown, loading }: ErrorRecord, cwd: string): Promise<TestFailure> {
    const error = this.locate(thrown, cwd);
    const kind = loading ? 'load' : await this.kindOf(error, file);
    return this.failureOf(kind, [error], file);
  }

  private locate(thrown: Thrown, cwd: string): LocatedError {
    const message = stripVTControlCharacters(thrown.message.slice(0, MESSAGE_CHARACTERS));
    const frames = ownFrames(thrown.stack ?? '', this.roots.root, cwd);
    return { thrown: { ...thrown, message }, frames };
  }

  private failureOf(kind: Kind, errors: LocatedError[], testFile: string): TestFailure {
    const message = errors.map(({ thrown }) => messageWithValues(thrown)).join('\n');
    const frames = errors[0]?.frames ?? [];
    const shown = frames.slice(0, FRAMES_SHOWN).map(({ file, line }) => `    at ${file}:${line}`);
    const location = frames.find(({ file }) => file === testFile) ?? frames[0];
    return makeFailure({ kind, message, detail: shown.join('\n'), location }, this.roots);
  }

  private kindOf({ thrown, frames }: LocatedError, testFile: string): Promise<Kind> {
    const isTestSide = (file: string): boolean => file === testFile || isTestPath(file);
    const inTests = frames.filter(({ file }) => isTestSide(file));
    return kindOf(thrown, {
      raisedInSource: frames[0] !== inTests[0],
      isTestSide: (path) => isTestSide(relativePath(this.roots.root, path)),
      wording: this.wording,
      readCode: () => this.codeAt(inTests.slice(0, FRAMES_READ), testFile),
    });
  }

  private async codeAt(frames: Frame[], testFile: string): Promise<FailingCode> {
    const source = await this.sourceOf(frames[0]?.file ?? testFile);
    const code: FailingCode = { source, statements: [] };
    for (const frame of frames) {
      const statement = (await this.sourceOf(frame.file)).statementAt(frame);
      if (statement) code.statements.push(statement);
    }
    return code;
  }

  private sourceOf(file: string): Promise<TestSource> {
    const source = this.sources.get(file) ?? this.readSource(file);
    this.sources.set(file, source);
    return source;
  }

  private async readSource(file: string): Promise<TestSource> {
    const text = await readText(this.roots.root, file);
    return text === undefined ? EMPTY_SOURCE : readTestSource(file, text);
  }
}

/** Some assertion libraries leave the values out of the message. */
function messageWithValues({ message, actual, expected }: Thrown): string {
  const text = message.replace(REQUIRE_STACK, '').trim();
  if (actual === expected || SHOWS_DIFFERENCE.test(text)) return text;
  if (text.includes(actual ?? '') && text.includes(expected ?? '')) return text;
  return `${text}\n  expected: ${expected}\n  actual:   ${actual}`;
}
