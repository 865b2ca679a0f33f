import { createRequire } from 'node:module';
import type * as TypeScript from 'typescript';
import { hasArgument } from './arguments';
import { hasAnyReport } from './report';
import type { TestProcess } from './test-process';
import { COMPILER } from './type-errors';

/** It also compiles the projects that this one refers to. */
const BUILD_OPTION = /^--?(b|build)$/i;

/**
 * A run of a few tests leaves out a `tsc` that follows them and writes nothing, as it does linters.
 * One that comes first still runs, since it decides whether the tests do.
 */
export function skipLateTypeCheck({ entry, selection, settings }: TestProcess): void {
  if (!selection.isNarrowed || !COMPILER.test(entry) || !hasAnyReport(settings)) return;
  if (!hasArgument(BUILD_OPTION) && writesNothing(entry)) process.exit(0);
}

/** Asks the project's own compiler, which knows `extends`. */
function writesNothing(entry: string): boolean {
  try {
    const ts = createRequire(entry)('../lib/typescript.js') as typeof TypeScript;
    const { options, fileNames, errors } = ts.parseCommandLine(process.argv.slice(2));
    if (errors.length > 0) return false;
    if (options.noEmit !== undefined || fileNames.length > 0) return options.noEmit === true;

    const { project = '.' } = options;
    const file = ts.sys.directoryExists(project) ? `${project}/tsconfig.json` : project;
    const host = { ...ts.sys, onUnRecoverableConfigFileDiagnostic: () => undefined };
    const configured = ts.getParsedCommandLineOfConfigFile(ts.sys.resolvePath(file), {}, host);
    return configured?.options.noEmit === true;
  } catch {
    return false;
  }
}
