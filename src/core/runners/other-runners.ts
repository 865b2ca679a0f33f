import type { Runner } from './runner';

export const OTHER_RUNNERS: Runner[] = [];
