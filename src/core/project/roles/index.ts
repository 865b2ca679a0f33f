import type { FileRole } from '../../domain/tests';
import {
  configuresTests,
  declaresTests,
  isPlainlyTests,
  patchesAssertions,
  usesTestLibrary,
} from './contents';
import type { MixedFormat } from './format';
import { goModule, goSums } from './go-module';
import { inSourceVitest } from './in-source-vitest';
import { roleByName } from './names';
import { packageJson } from './package-json';
import { pom } from './pom';
import { pythonDoctests } from './python-doctests';
import { rust } from './rust';
import { cargoToml, pyproject, setupCfg } from './tables';

const FORMATS: MixedFormat[] = [
  packageJson,
  pyproject,
  setupCfg,
  cargoToml,
  goModule,
  goSums,
  pom,
  rust,
  pythonDoctests,
  inSourceVitest,
];
const CODE_FILE = /\.([cm]?[jt]sx?|py)$/;
const BOM = /^\uFEFF/;

export function roleOf(
  path: string,
  { before, after }: { before: string | null; after: string | null },
): FileRole {
  const texts = [before, after]
    .filter((text) => text !== null)
    .map((text) => text.replace(BOM, ''));
  // The older text decides, so that no edit can move a file to the other side.
  const text = texts[0] ?? '';
  const named = roleByName(path);
  if (named === 'test' || named === 'snapshot') return named;
  if (named === 'configuration' || texts.some((version) => configuresTests(path, version)))
    return 'support';
  if (named === 'support')
    return isAutoloaded(path) || !texts.some((version) => declaresTests(path, version))
      ? 'support'
      : 'test';
  if (named === 'source' ? isPlainlyTests(path, text) : declaresTests(path, text)) return 'test';
  if (named !== 'source' && usesTestLibrary(text) && !hasInlineTests(path, text)) return 'support';
  if (CODE_FILE.test(path) && patchesAssertions(after ?? '') && !patchesAssertions(before ?? ''))
    return 'support';
  const format = formatOf(path);
  return format && (!format.holdsTests || texts.some((version) => hasInlineTests(path, version)))
    ? 'mixed'
    : 'source';
}

/** By name alone: a test, or a snapshot, fixture, mock or helper of one. Runner configuration is not. */
export function isTestPath(path: string): boolean {
  return ['test', 'snapshot', 'support'].includes(roleByName(path));
}

/** A mixed file with one version's source and the other's test side. `null` stands for no file. */
export function blend(
  path: string,
  { sourceFrom, testsFrom }: { sourceFrom: string | null; testsFrom: string | null },
): string | null {
  const format = formatOf(path);
  if (!format || sourceFrom === testsFrom) return sourceFrom;
  const source = (sourceFrom ?? '').replace(BOM, '');
  const tests = (testsFrom ?? '').replace(BOM, '');
  try {
    const ofSource = format.sides(source);
    const ofTests = format.sides(tests);
    if (ofSource.tests === ofTests.tests && !format.accumulates) return sourceFrom;
    const joined = format.join(source, tests);
    if (joined === source) return sourceFrom;
    if (
      format.accumulates
        ? format.sides(joined).source === ofTests.source
        : ofSource.source === ofTests.source
    )
      return testsFrom;
    return sourceFrom === null && !format.standsAlone ? null : joined;
  } catch {
    // A text that cannot be parted might hide a changed test, so all of it goes with the tests.
    return testsFrom;
  }
}

function formatOf(path: string): MixedFormat | undefined {
  return FORMATS.find((format) => format.matches(path));
}

function hasInlineTests(path: string, text: string): boolean {
  return formatOf(path)?.holdsTests?.(text) ?? false;
}

/** These reach other tests without being imported by them, so they are never just one more test file. */
function isAutoloaded(path: string): boolean {
  return /(^|\/)(__mocks__\/|(conftest|__init__)\.py$)|setup[^/]*$/i.test(path);
}
