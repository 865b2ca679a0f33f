export { checkVariables, projectVariables } from './command-environment';
export {
  findBuildCommand,
  isBuildFile,
  mentionsBuild,
  NO_TASK_CACHE,
  ownBuildOf,
} from './commands/find-build';
export { type CommandFinder, findCommand, type FoundCommand } from './commands/find-command';
export type { Invocation } from './commands/invocation';
export { programOf } from './commands/launchers';
export { readManifest, workspacePackages } from './commands/manifest';
export { expandCommand, type Expansion, type Stage } from './commands/stages';
export { type ChangedDependencies, changedDependenciesIn } from './dependencies/changed';
export { readEnvironment } from './environment';
export { format1EnvironmentKey } from './format-1-environment';
export { ancestorsOf, filesBelow, findAsync, holdsOwnFiles, memoized, namesIn } from './folders';
export {
  localDependencies,
  type ManifestText,
  namesLocalDependencies,
} from './installs/local-dependencies';
export { type PackageStore, storesOutside } from './installs/outside';
export { type Affected, findAffected, type Monorepo, readMonorepo } from './monorepo';
export { type Outline, type OutlinedPackage, readOutline } from './outline';
export { isFile, readText } from './project-files';
export { isPythonProject, pythonOf } from './python/interpreter';
export { canonicalName, requirementsIn } from './python/requirements';
export {
  findVirtualEnvironment,
  programsFolder,
  virtualEnvironmentFor,
} from './python/virtual-environment';
export * from './roles';

export { parseToml, textsIn } from './toml';
export { parseYaml } from './yaml';
export { changesOnlyDependencies, listsDependencies } from './dependencies/manifests';
export { isNamedLikeDocument, isUsualDocument } from './documents';
export { benchmarkFolderOf } from './benchmarks';
export { couldLoad, isCodePath, type Loader, loads } from './loading';
export { findMismatches } from './dependencies/installed';
export { isLockfile } from './dependencies/lockfiles';
