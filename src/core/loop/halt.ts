import type { Stop } from '../domain/events';

/** Thrown from anywhere in a turn to end the run for a named reason. */
export class Halt extends Error {
  constructor(readonly stop: Stop) {
    super(stop.detail);
  }
}
