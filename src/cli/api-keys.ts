import { KEY_VARIABLES } from '../core/session';

export function keysInEnvironment(): string[] {
  return KEY_VARIABLES.flatMap((name) => process.env[name] || []);
}
