import { failuresOf, passingKeys } from '../checks';
import type { FaultOutcome } from '../domain/strength';
import { testKey, type TestReport, type TestResult } from '../domain/tests';
import { languageOf } from '../syntax';

const REFUSED_SOURCE = /\bTS\d{4,5}:|\b(Syntax|Indentation)Error\b|Transform failed/;

/** `tests` pass in the same run without the fault, which is in `file`. */
export function outcomeOf(report: TestReport, tests: TestResult[], file: string): FaultOutcome {
  if (report.ending === 'cancelled' || report.ending === 'setup-fault') return 'not-examined';
  if (report.build?.outcome === 'failed' || hasCompileError(report, file)) return 'invalid';
  if (report.ending === 'timeout') return 'caught';

  const passing = passingKeys(report);
  // The exit status says less: a few tests alone can miss a threshold of coverage.
  return tests.every((test) => passing.has(testKey(test))) ? 'survived' : 'caught';
}

function hasCompileError(report: TestReport, faultyFile: string): boolean {
  const language = languageOf(faultyFile);
  return failuresOf(report).some(({ file, failure }) => {
    if (failure?.kind !== 'load' && failure?.kind !== 'missing-symbol') return false;
    if (language !== 'go' && language !== 'rust') return REFUSED_SOURCE.test(failure.message);
    // A program that crashes before its tests names no line.
    return failure.location !== undefined || file === '';
  });
}
