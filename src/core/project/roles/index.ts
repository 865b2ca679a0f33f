export { blend, holdsInlineTests, isManifest } from './mixed-files';
export { harnessWordOf, isTestPath, roleByName } from './names';
export { roleOf } from './role';
