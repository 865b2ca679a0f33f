export { runLoop } from './loop';
export { recover } from './recovery';
export { workspaceRules } from './project-rules';
