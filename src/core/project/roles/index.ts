export { blend, holdsInlineTests } from './mixed-files';
export { harnessWordOf, isTestPath, roleByName } from './names';
export { roleOf } from './role';
