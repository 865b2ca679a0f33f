export { Journal } from './journal';
export { acquireLock, isLocked, type Lock } from './lock';
export { type StoredEvents } from './parse';
export { lastPulse, withPulse } from './pulse';
export { defaultHome, type Memory, Store } from './store';
