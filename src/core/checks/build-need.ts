// Whether the tests need ignored output. A copy holds none, so a run there shows it.
import { type EvidenceRequest, type Purpose, runsInWorkspace } from '../domain/evidence';
import type { RunOptions } from '../domain/options';
import type { RunState } from '../domain/state';
import type { TestReport } from '../domain/tests';

/** A glob for all of a build's folder, such as `dist/**`. */
const WHOLE_OUTPUT = /(^|\/)(dist|build|out|lib)(\/\*{0,2}|\/\*\*\/\*[^/]*)?$/;

export function buildCommandOf({ options }: RunState): string | undefined {
  const command = options.buildCommand ?? options.projectBuild;
  return command?.trim() === '' ? undefined : command;
}

export function needsBuild(state: RunState): boolean {
  const command = buildCommandOf(state);
  if (command === undefined) return false;
  if (optionsAskForOutput(state.options)) return true;
  return [...state.evidence.values()].some(
    ({ request, report }) => request.build === command && dependsOnBuild(report),
  );
}

export function optionsAskForOutput({
  buildCommand,
  projectBuild,
  carry,
}: Readonly<RunOptions>): boolean {
  if (buildCommand !== undefined) return buildCommand.trim() !== '';
  return projectBuild !== undefined && carry.some((glob) => WHOLE_OUTPUT.test(glob));
}

export function dependsOnBuild({ build }: TestReport): boolean {
  return build !== undefined && build.outcome !== 'unneeded';
}

/**
 * The workspace's output may be from any version, and is the user's. So once the tests are known to
 * need output, every run is made in a copy.
 */
export function copyAndBuildFor(
  state: RunState,
  purpose: Purpose,
): Pick<EvidenceRequest, 'carry' | 'build' | 'needsBuild'> {
  const inCopy = { carry: state.options.carry, build: buildCommandOf(state) };
  if (needsBuild(state)) return { ...inCopy, needsBuild: true };
  return runsInWorkspace(purpose) ? {} : inCopy;
}
