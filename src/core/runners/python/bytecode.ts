// Python trusts bytecode whose source has the same size and second. So it goes to a cache of ours,
// where the project's is removed before each run, and that of its libraries stays.
import { mkdir, rm, symlink } from 'node:fs/promises';
import { basename, dirname, join, parse } from 'node:path';
import { namesIn } from '../../project';
import type { RunnerRequest } from '../runner';

const WITH_CONTENTS = { recursive: true, force: true };

export function bytecodeFolder({ cacheDir }: RunnerRequest): string {
  return join(cacheDir, 'bytecode');
}

/** `original` is the workspace's virtual environment, and `used` is it or its counterpart. */
export async function prepareBytecode(
  request: RunnerRequest,
  original: string | undefined,
  used: string | undefined,
): Promise<void> {
  const project = bytecodeOf(request, request.root);
  const stale = (await namesIn(project)).filter((name) => join(request.root, name) !== original);
  await Promise.all(stale.map((name) => rm(join(project, name), WITH_CONTENTS)));
  if (original === undefined || used === undefined || used === original) return;

  // The copy's libraries are the workspace's under another path, so they share their bytecode.
  const [shared, link] = [bytecodeOf(request, original), bytecodeOf(request, used)];
  await mkdir(shared, { recursive: true });
  await mkdir(dirname(link), { recursive: true });
  await rm(link, WITH_CONTENTS);
  await symlink(shared, link, 'junction');
}

export async function forgetBytecodeOfCopy(request: RunnerRequest): Promise<void> {
  let { root: copy, workspaceRoot: real } = request;
  if (copy === real) return;
  // The folders around the workspace have the same names in the copy, up to the copy's own.
  while (basename(copy) === basename(real) && copy !== dirname(copy)) {
    [copy, real] = [dirname(copy), dirname(real)];
  }
  await rm(bytecodeOf(request, copy), WITH_CONTENTS);
}

/** Below its cache prefix, Python repeats the path of each source file. */
function bytecodeOf(request: RunnerRequest, folder: string): string {
  return join(bytecodeFolder(request), folder.slice(parse(folder).root.length));
}
