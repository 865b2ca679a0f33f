export { judgeCommand, onlyReads, type CommandJudgement } from './commands';
export { matchesAny } from './globs';
export { isProtected } from './protected-files';
export { objectToPath } from './paths';
export { isStandIn, redact, REDACTED } from './redact';
export { isRule } from './rules';
export { isSecret } from './secret-files';
export { withoutSecretHunks } from './secret-hunks';
