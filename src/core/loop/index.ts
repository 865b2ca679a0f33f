export { consultUser, isUsersDecision, waive, waiveAcceptedFiles } from './consult';
export { runLoop } from './loop';
export { recover } from './recovery';
