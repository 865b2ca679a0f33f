import { execFile } from 'node:child_process';
import { lstat } from 'node:fs/promises';
import { dirname, join, parse } from 'node:path';

const LOOKUP_TIMEOUT_MS = 5000;
const SURELY_A_COMMIT = /^((HEAD|@)([~^]\d*)*)?$/;
/** git reads `anything-g<id>` as that id, as `git describe` writes it. */
const DESCRIBED_ID = /-g[0-9a-f]{4,}([~^]|$)/i;

/** Where the path in `rev:path` starts. */
export async function repositoryTop(root: string): Promise<string> {
  for (let folder = root; folder !== dirname(folder); folder = dirname(folder)) {
    if (
      await lstat(join(folder, '.git')).then(
        () => true,
        () => false,
      )
    )
      return folder;
  }
  return root;
}

/** The id of a file's content or of a folder hides its name, and only git can tell such an id from a commit's. */
export async function objectToIds(operands: string[], root: string): Promise<string | undefined> {
  const revisions = operands.flatMap((operand) => [
    operand.split(':')[0] ?? '',
    ...(DESCRIBED_ID.test(operand) ? [operand] : []),
  ]);
  const doubtful = revisions
    .map((revision) => revision.replace(/^\^/, ''))
    .filter((revision) => !SURELY_A_COMMIT.test(revision));
  if (doubtful.length === 0) return undefined;
  const types = await objectTypes(doubtful, root);
  if (!types) return 'git could not say what the arguments name.';
  const hidden = doubtful.find((_, index) => /^(blob|tree)$| ambiguous$/.test(types[index] ?? ''));
  return hidden && `${hidden} names a file or folder by its id, so it may be a secret one.`;
}

function objectTypes(revisions: string[], root: string): Promise<string[] | undefined> {
  const { PATH, HOME, XDG_CONFIG_HOME, USERPROFILE, SystemRoot } = process.env;
  const env = { PATH, HOME, XDG_CONFIG_HOME, USERPROFILE, SystemRoot };
  // Started outside the workspace, where Windows would look for git.exe first.
  const options = { cwd: parse(root).root, env, timeout: LOOKUP_TIMEOUT_MS, windowsHide: true };
  const settings = [
    'safe.bareRepository=explicit',
    'protocol.allow=never',
    'core.fsmonitor=',
  ].flatMap((setting) => ['-c', setting]);
  const args = ['-C', root, ...settings, 'cat-file', '--batch-check=%(objecttype)'];
  return new Promise((resolve) => {
    const child = execFile('git', args, options, (error, stdout) =>
      resolve(error ? undefined : stdout.split('\n')),
    );
    // `^{}` looks through a tag to what it points at.
    child.stdin
      ?.on('error', () => undefined)
      .end(revisions.map((revision) => `${revision}^{}\n`).join(''));
  });
}
