import { resolve } from 'node:path';
import { stripVTControlCharacters } from 'node:util';
import type { TestFailure } from '../../domain/tests';
import { makeFailure, relativePath, type Roots } from '../failures';
import { isInside } from '../../util/paths';
import { readText } from '../../project/project-files';
import { isTestPath } from '../../project/roles';
import { kindOf } from './failure-kind';
import type { ErrorRecord, TestRecord, Thrown } from './records';
import { TestSource } from './test-source';

interface Frame {
  file: string;
  line: number;
}
interface Judged {
  kind: TestFailure['kind'];
  text: string;
  frames: Frame[];
}

const FRAMES_SHOWN = 6;
const LONGEST_FRAME = 1000;
/** Of several failures in one test, the first kind here decides: one real failure is real whatever else went wrong. */
const KINDS: TestFailure['kind'][] = ['failure', 'snapshot', 'missing-symbol', 'load'];

/** Turns what was thrown into failures, reading the test's source where the kind depends on it. */
export class FailureReader {
  private readonly sources = new Map<string, Promise<TestSource>>();

  constructor(readonly roots: Roots) {}

  async ofTest({ file, thrown, unrun }: TestRecord, cwd: string): Promise<TestFailure> {
    const all = await Promise.all(
      (thrown?.length ? thrown.slice(0, 10) : [{ message: 'The test failed.' }]).map((each) =>
        this.judge(each, file, cwd),
      ),
    );
    const kind = unrun
      ? 'load'
      : (KINDS.find((candidate) => all.some((each) => each.kind === candidate)) ?? 'failure');
    return this.failureOf(kind, all, file);
  }

  async ofError({ file, thrown, loading }: ErrorRecord, cwd: string): Promise<TestFailure> {
    const judged = await this.judge(thrown, file, cwd);
    return this.failureOf(loading ? 'load' : judged.kind, [judged], file);
  }

  private failureOf(kind: TestFailure['kind'], all: Judged[], file: string): TestFailure {
    const frames = all[0]?.frames ?? [];
    const detail = frames
      .slice(0, FRAMES_SHOWN)
      .map((frame) => `    at ${frame.file}:${frame.line}`)
      .join('\n');
    const location = frames.find((frame) => frame.file === file) ?? frames[0];
    return makeFailure(
      { kind, message: all.map(({ text }) => text).join('\n'), detail, location },
      this.roots,
    );
  }

  private async judge(raw: Thrown, testFile: string, cwd: string): Promise<Judged> {
    const thrown = { ...raw, message: stripVTControlCharacters(raw.message.slice(0, 8000)) };
    const frames = this.ownFrames(thrown.stack ?? '', cwd);
    const isTestSide = (file: string): boolean => file === testFile || isTestPath(file);
    const inTests = frames.filter(({ file }) => isTestSide(file)).slice(0, 3);
    const sites = await Promise.all(
      inTests.map(async ({ file, line }) => (await this.sourceOf(file)).siteAt(line)),
    );
    const raisedInSource = frames[0] !== undefined && !isTestSide(frames[0].file);
    const source = await this.sourceOf(inTests[0]?.file ?? testFile);
    const kind = kindOf(thrown, {
      raisedInSource,
      sites,
      source,
      isTestSide: (file) => isTestSide(relativePath(this.roots.root, file)),
    });
    return { kind, text: wordingOf(thrown), frames };
  }

  /** Those of the project's own files, innermost first. mocha writes paths relative to its working folder. */
  private ownFrames(stack: string, cwd: string): Frame[] {
    return stripVTControlCharacters(stack.slice(-16_000))
      .split('\n')
      .flatMap((line) => {
        const call =
          line.length > LONGEST_FRAME
            ? undefined
            : /^\s*at (?:async )?(.*):(\d+):\d+(\)?)\s*$/.exec(line);
        if (!call?.[1]) return [];
        const path = (call[3] ? call[1].slice(call[1].indexOf('(') + 1) : call[1]).replace(
          /\?.*/,
          '',
        );
        if (/^(node:|internal\/|eval |<)/.test(path)) return [];
        const file = relativePath(
          this.roots.root,
          path.startsWith('file:') ? path : resolve(cwd, path),
        );
        return isInside(file) && !file.includes('node_modules/')
          ? [{ file, line: Number(call[2]) }]
          : [];
      });
  }

  private sourceOf(file: string): Promise<TestSource> {
    const source =
      this.sources.get(file) ??
      readText(this.roots.root, file).then((text) => new TestSource(text ?? ''));
    this.sources.set(file, source);
    return source;
  }
}

/** Some assertion libraries leave the values out of the message. */
function wordingOf({ message, actual, expected }: Thrown): string {
  const text = message.replace(/\nRequire stack:(\n- .*)*/, '').trim();
  const showsValues =
    /\n[+-] |\bReceived\b/.test(text) ||
    (text.includes(actual ?? '') && text.includes(expected ?? ''));
  return showsValues || actual === expected
    ? text
    : `${text}\n  expected: ${expected}\n  actual:   ${actual}`;
}
