// Before version 30, jest reports a `test.failing` that failed as a test that passed.
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { parseSource } from '../../syntax';
import { type DeclaredTest, mayBeNamed, outlineTests } from '../../syntax/test-outline';
import type { Roots } from '../failures';
import type { Findings, TestRecord } from '../javascript/records';

export async function withExpectedFailures(findings: Findings, { root }: Roots): Promise<Findings> {
  const byFile = new Map<string, DeclaredTest[]>();
  for (const file of new Set(findings.tests.map((test) => test.file))) {
    byFile.set(file, await expectedFailuresIn(join(root, file)));
  }
  const tests = findings.tests.map((test): TestRecord => {
    const isExpected = byFile.get(test.file)?.some((declared) => declares(declared, test));
    return isExpected && test.status === 'passed' ? { ...test, status: 'todo' } : test;
  });
  return { ...findings, tests };
}

async function expectedFailuresIn(path: string): Promise<DeclaredTest[]> {
  const text = await readFile(path, 'utf8').catch(() => '');
  const parsed = text.includes('failing') ? await parseSource(path, text) : undefined;
  if (parsed?.status !== 'parsed') return [];
  return outlineTests(parsed).filter(({ expectsFailure }) => expectsFailure);
}

function declares(declared: DeclaredTest, { name, line }: TestRecord): boolean {
  if (line === undefined) return declared.hasComputedName || mayBeNamed(declared, name);
  const isAtItsLines = declared.node.startLine <= line && line <= declared.node.endLine;
  return declared.hasComputedName ? isAtItsLines : mayBeNamed(declared, name);
}
