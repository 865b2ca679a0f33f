/**
 * Wrong usage or configuration. The message names the cause and what to do; nothing was changed.
 */
export class UsageError extends Error {}

/** Another run is live in this workspace. */
export class BusyError extends UsageError {}

/** A reason to abort with where the host is closing, and the user did not ask for a stop. */
export class Interruption extends Error {}

/** The store could not be written, so nothing more may be executed. */
export class StoreError extends Error {}

/**
 * An operation that was refused with nothing written. A tool hands it to the model as its result.
 */
export class Refusal extends Error {
  constructor(
    reason: string,
    readonly next: string,
  ) {
    super(reason);
  }
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** The `code` of a system error, such as ENOENT. */
export function codeOf(error: unknown): string | undefined {
  if (typeof error !== 'object' || error === null || !('code' in error)) return undefined;
  return typeof error.code === 'string' ? error.code : undefined;
}

/** For a failure to write in a temporary folder. Undefined unless the disk is full. */
export function fullTemporaryFolder(folder: string, error: unknown): StoreError | undefined {
  if (!isDiskFull(error)) return undefined;
  return new StoreError(
    `The temporary folder ${folder} is full. Make room there, or set TMPDIR to another folder.`,
  );
}

export function isDiskFull(error: unknown): boolean {
  return ['ENOSPC', 'EDQUOT'].includes(codeOf(error) ?? '');
}
