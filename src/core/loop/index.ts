export { runLoop } from './loop';
export { recover } from './recovery';
