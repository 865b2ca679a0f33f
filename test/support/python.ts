import { tempFolder } from './folders';
import { runIn } from './toolchains';

let cacheDir;

/** `runIn` with one cache for all tests, so that Python compiles its libraries once. */
export function runPython(root, command, request = {}) {
  cacheDir ??= tempFolder();
  return runIn(root, command, { cacheDir, ...request });
}
