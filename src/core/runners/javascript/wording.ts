/** How error messages say that a test did not get as far as a real failure. */
export interface FailureWording {
  noModule: RegExp[];
  missingSymbol: RegExp[];
  snapshot: RegExp[];
}

const NO_EXPORT = [
  /does not provide an export named/,
  /Named export '.*' not found/,
  /is not defined by "exports"/,
];
const NOTHING_TO_STUB = [
  /does not exist in the provided object/,
  /property does not exist/,
  /^Error: \w+ does not exist$/m,
  /is not defined on the object/,
  /Cannot spy (on )?the .* because it is not a function; undefined/,
  /non-existent (own )?property/,
  /Attempted to wrap undefined property/,
  /must be a method. Received undefined/,
];
const UNDEFINED_IN_USE = [
  /Class extends value undefined/,
  /Right-hand side of 'instanceof' is not/,
  /must be of type function. Received undefined/,
  /assertion needs a constructor but undefined/,
  /expected value must be a function[^]*value: undefined/,
  /undefined is not a (function|constructor)/,
  /^ReferenceError: [\w$]+ is not defined/,
  /Element type is invalid.*but got: undefined/,
];
const NO_MODULE = /Cannot find (module|package) '/;
const EXPECT_SNAPSHOT =
  /^(Error: )?expect\(.*\)\.(\w+\.)?to(Match|ThrowErrorMatching)\w*Snapshot\(/;

/** A runner's own, with that of Node and of the libraries that any runner's tests can use. */
export function wordingWith(own: Partial<FailureWording> = {}): FailureWording {
  const { noModule = [], missingSymbol = [], snapshot = [] } = own;
  return {
    noModule: [NO_MODULE, ...noModule],
    missingSymbol: [...NO_EXPORT, ...NOTHING_TO_STUB, ...UNDEFINED_IN_USE, ...missingSymbol],
    snapshot: [EXPECT_SNAPSHOT, ...snapshot],
  };
}
