// `--source` and `--tests` overrule which side a file is on.
import type { RunOptions } from '../domain/options';
import type { FileRole } from '../domain/tests';
import { matchesAny } from '../policy';
import { parseSource } from '../syntax';
import { outlineTests } from '../syntax/test-outline';

interface ChangedFile {
  path: string;
  role: FileRole;
  texts: { before: string | null; after: string | null };
  /** A runner has reported tests in it. */
  hasRunTests: boolean;
}

/** `--source 'src/**'` leaves the tests that lie there, or bending one would pass for a fix. */
export async function roleByOptions(file: ChangedFile, options: RunOptions): Promise<FileRole> {
  const { path, role } = file;
  if (matchesAny(path, options.tests ?? [])) {
    return role === 'source' || role === 'mixed' ? 'support' : role;
  }
  if (!matchesAny(path, options.source ?? []) || role === 'mixed' || role === 'snapshot') {
    return role;
  }
  return (await declaresTests(file)) ? role : 'source';
}

async function declaresTests({ path, texts, hasRunTests }: ChangedFile): Promise<boolean> {
  if (hasRunTests) return true;
  const parsed = await parseSource(path, texts.before ?? texts.after ?? '');
  return parsed.status === 'parsed' && outlineTests(parsed).length > 0;
}
