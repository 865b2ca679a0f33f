import { join } from 'node:path';
import { Project } from './project';
import { TOOLCHAIN_MODULES } from './toolchains';

/** A project with `base` committed and `change` written over it. With no command, one is found in the files. */
export function changedProject(base, change, testCommand = undefined) {
  const project = new Project(base);
  project.options = { testCommand };
  project.write(change);
  return project;
}

/** The command that starts one of the JavaScript toolchains, in a project that has not installed it. */
export const toolchainCommand = (name) => `"${join(TOOLCHAIN_MODULES, '.bin', name)}"`;
