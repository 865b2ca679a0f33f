export { Journal } from './journal';
export { acquireLock, isLocked, type Lock, lockedRunId } from './lock';
export { acquireNestedLock } from './nested-lock';
export { type StoredEvents } from './parse';
export { lastHeartbeat, withHeartbeat } from './heartbeat';
export { defaultHome, type Memory, Store, type StoredRun } from './store';
