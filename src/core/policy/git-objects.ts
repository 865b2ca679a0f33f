import { execFile } from 'node:child_process';
import { parse } from 'node:path';

const LOOKUP_TIMEOUT_MS = 5000;
const SURELY_A_COMMIT = /^((HEAD|@)([~^]\d*)*)?$/;
/** git reads `anything-g<id>` as that id, as `git describe` writes it. */
const DESCRIBED_ID = /-g[0-9a-f]{4,}([~^]|$)/i;
/** What `git cat-file` says of a revision that is, or may be, a file's content or a folder. */
const FILE_OR_FOLDER = /^(blob|tree)$| ambiguous$/;
/** No file in the workspace can then make git start a program. */
const SAFE_SETTINGS = ['safe.bareRepository=explicit', 'protocol.allow=never', 'core.fsmonitor='];

/** The id of a file or folder hides its name, and only git can tell such an id from a commit's. */
export async function objectToIds(operands: string[], root: string): Promise<string | undefined> {
  const doubtful = operands.flatMap(revisionsIn).filter((name) => !SURELY_A_COMMIT.test(name));
  if (doubtful.length === 0) return undefined;
  const types = await objectTypes(doubtful, root);
  if (!types) return 'git could not say what the arguments name.';
  const hidden = doubtful.find((_, index) => FILE_OR_FOLDER.test(types[index] ?? ''));
  if (!hidden) return undefined;
  return `${hidden} names a file or folder by its id, so it may be a secret one.`;
}

/** The revisions that git may read in `rev`, `^rev` or `rev:path`. */
function revisionsIn(operand: string): string[] {
  const withoutNegation = operand.replace(/^\^/, '');
  const [beforeColon = ''] = withoutNegation.split(':');
  return DESCRIBED_ID.test(operand) ? [beforeColon, withoutNegation] : [beforeColon];
}

function objectTypes(revisions: string[], root: string): Promise<string[] | undefined> {
  const { PATH, HOME, XDG_CONFIG_HOME, USERPROFILE, SystemRoot } = process.env;
  const env = { PATH, HOME, XDG_CONFIG_HOME, USERPROFILE, SystemRoot };
  // Started outside the workspace, where Windows would look for git.exe first.
  const options = { cwd: parse(root).root, env, timeout: LOOKUP_TIMEOUT_MS, windowsHide: true };
  const settings = SAFE_SETTINGS.flatMap((setting) => ['-c', setting]);
  const args = ['-C', root, ...settings, 'cat-file', '--batch-check=%(objecttype)'];
  return new Promise((resolve) => {
    const child = execFile('git', args, options, (error, stdout) =>
      resolve(error ? undefined : stdout.split('\n')),
    );
    // `^{}` looks through a tag to what it points at.
    const questions = revisions.map((revision) => `${revision}^{}\n`);
    child.stdin?.on('error', () => undefined);
    child.stdin?.end(questions.join(''));
  });
}
