import type { FileRole } from '../../domain/tests';
import { exampleLinesOfDocument } from '../../syntax/examples';
import { isUsualDocument } from '../documents';
import { holdsInlineTests, isManifest } from './mixed-files';
import { roleByName } from './names';
import { testSignsOf } from './signs';

/** `null` stands for no file. */
interface Versions {
  before: string | null;
  after: string | null;
}

const VITE_CONFIGURATION = /(^|\/)vite\.config\.\w+$/;
/** These reach other tests without an import, so they are never just one more test file. */
const AUTOLOADED = /(^|\/)(__mocks__\/|(conftest|__init__)\.py$)|setup[^/]*$/i;

/** The role by name and text alone, whatever the test command reaches. */
export async function roleOf(path: string, { before, after }: Versions): Promise<FileRole> {
  const named = roleByName(path);
  if (named === 'test' || named === 'snapshot') return named;
  if (named === 'configuration') return 'support';
  if (named === 'support' && AUTOLOADED.test(path)) return 'support';
  // Its examples may be run as tests, and its prose never is.
  if (named === 'source' && isUsualDocument(path) && hasSameExamples(before, after)) {
    return 'source';
  }

  const oldSigns = await testSignsOf(path, before);
  const newSigns = await testSignsOf(path, after);
  if (VITE_CONFIGURATION.test(path) && (oldSigns.hasTestKey || newSigns.hasTestKey)) {
    return 'support';
  }
  if (named === 'support') {
    return oldSigns.declaresTests || newSigns.declaresTests ? 'test' : 'support';
  }

  // The older text decides, so that no edit can move a file to the other side.
  const signs = before === null ? newSigns : oldSigns;
  const nameHintsAtTests = named === 'maybe-test' || named === 'maybe-support';
  if (nameHintsAtTests ? signs.declaresTests : signs.isPlainlyTests) return 'test';
  if (
    nameHintsAtTests &&
    signs.usesTestLibrary &&
    !(await holdsInlineTests(path, before ?? after))
  ) {
    return 'support';
  }
  if (newSigns.patchesAssertions && !oldSigns.patchesAssertions) return 'support';

  const isMixed =
    isManifest(path) ||
    (await holdsInlineTests(path, before)) ||
    (await holdsInlineTests(path, after));
  return isMixed ? 'mixed' : 'source';
}

function hasSameExamples(before: string | null, after: string | null): boolean {
  const examplesIn = (text: string | null): string => exampleLinesOfDocument(text ?? '').join('\n');
  return examplesIn(before) === examplesIn(after);
}
