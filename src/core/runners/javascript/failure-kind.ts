import type { TestFailure } from '../../domain/tests';
import type { Thrown } from './records';
import type { TestSource } from './test-source';

export interface Circumstances {
  /** The innermost frame of the project is in the code under test. */
  raisedInSource: boolean;
  /** The statements at the stack's frames in test files, innermost first. */
  sites: string[];
  source: TestSource;
  isTestSide: (file: string) => boolean;
}

const SNAPSHOT_MESSAGE =
  /^(Error: )?(expect\(.*\)\.(\w+\.)?to(Match|ThrowErrorMatching)\w*Snapshot\(|Snapshot `.*` mismatched)|Cannot read snapshot file|Snapshot '.*' not found/;
const SNAPSHOT_CALL =
  /\.((to)?([mM]atch|ThrowErrorMatching|resolveMatch)\w*Snapshot|assert\.(file)?[sS]napshot)\(|\bt\.snapshot\(/;
const NO_MODULE = /Cannot find (module|package) '|Failed to (resolve import|load url)/;
const NO_EXPORT =
  /does not provide an export named|Named export '.*' not found|is not defined by "exports"|No "\w+" export is defined/;
const NOTHING_TO_STUB = new RegExp(
  [
    'does not exist in the provided object',
    'property does not exist',
    String.raw`^Error: \w+ does not exist$`,
    'is not defined on the object',
    'Cannot spy (on )?the .* because it is not a function; undefined',
    'non-existent (own )?property',
    'Attempted to wrap undefined property',
    'must be a method. Received undefined',
  ].join('|'),
  'm',
);
const UNDEFINED_IN_USE = new RegExp(
  [
    'Class extends value undefined',
    "Right-hand side of 'instanceof' is not",
    'must be of type function. Received undefined',
    'assertion needs a constructor but undefined',
    'expected value must be a function[^]*value: undefined',
    'undefined is not a (function|constructor)',
    String.raw`^ReferenceError: [\w$]+ is not defined`,
    'Element type is invalid.*but got: undefined',
  ].join('|'),
);
const NOT_CALLABLE = /([\w$]+)['"\]]{0,2}\)? is not a (?:function|constructor)/;
const CHAIN = String.raw`[A-Za-z_$][\w$]*(?:\??\.[\w$]+|\[['"][^'"]*['"]\]|\[Symbol\.\w+\])*`;
const ASSERTION_SUBJECT = new RegExp(
  String.raw`(?<![\w$])(?:assert|expect|should|ok|(?:\w+\.)?(?:assert|t|st|tt|test|tap)(?:\.\w+){1,2}|(?:deepS|s)trictEqual|equal|deepEqual)\(\s*` +
    String.raw`(?:!!|Boolean\()?(typeof[ (]|['"]\w+['"] in |Object\.(?:keys|hasOwn)\()?(${CHAIN})\s*(\?\.\(|&&|[,)]|[!=]==?|instanceof|as )`,
);
const GUARD = new RegExp(
  String.raw`^if \((?:!|typeof )(${CHAIN})\s*(?:\)|[!=]==?)|^if \((${CHAIN}) ===? undefined|\((${CHAIN})\.hasOwnProperty\(`,
);
const SAW_UNDEFINED =
  /Received( has value| value)?: +"?undefined|expected '?undefined'? |^-\s?undefined$/m;
const OF_A_RESULT = /typeof [\w$.]+\([^()]*\)\s*[,)=]|expect\([\w$.]+\([^()]*\)\)/;
const BUILT_IN_METHODS = new Set(
  [Array, String, Promise, Map, Set, Number, Date, RegExp].flatMap((type) =>
    Object.getOwnPropertyNames(type.prototype),
  ),
);

/**
 * A test that reaches for something that this source lacks fails whether or not the bug is fixed. A crash inside the code under
 * test, or on a wrong value that it returned, is a real failure.
 */
export function kindOf(thrown: Thrown, circumstances: Circumstances): TestFailure['kind'] {
  const { message } = thrown;
  const { raisedInSource, sites, isTestSide } = circumstances;
  if (NO_MODULE.test(message)) {
    const importer = /(?:Require stack:\n- |imported from |' from ')([^\n']+)/.exec(message)?.[1];
    return (importer ? isTestSide(importer) : !raisedInSource) ? 'load' : 'failure';
  }
  if (raisedInSource) return 'failure';
  if (NO_EXPORT.test(message) || NOTHING_TO_STUB.test(message) || UNDEFINED_IN_USE.test(message))
    return 'missing-symbol';
  if (callsWhatIsMissing(thrown, circumstances) || readsFromWhatIsMissing(message, circumstances))
    return 'missing-symbol';
  if (sites.some((site) => assertsOnWhatIsMissing(thrown, site, circumstances.source)))
    return 'missing-symbol';
  return SNAPSHOT_MESSAGE.test(message) ||
    (!/^(Type|Range|Reference)Error/.test(message) && SNAPSHOT_CALL.test(sites[0] ?? ''))
    ? 'snapshot'
    : 'failure';
}

function callsWhatIsMissing(
  { message, actual = '' }: Thrown,
  { sites, source }: Circumstances,
): boolean {
  const isDirect = /^TypeError\b/.test(message);
  const name = NOT_CALLABLE.exec(`${message.slice(0, 1000)}\n${actual.slice(0, 1000)}`)?.[1];
  if (name === undefined) return false;
  const site = sites[0] ?? '';
  // An assertion such as `throws` quotes the error that it caught, which may come from the code under test.
  if (!isDirect) return site.includes(`${name}(`) || source.isImported(name);
  if (!BUILT_IN_METHODS.has(name)) return true;
  // `parse(text).map is not a function` shows a wrong result, and `lib.map is not a function` a new export.
  const receiver = new RegExp(String.raw`(new [\w$.]+\([^()]*\)|${CHAIN})\.${name}\(`).exec(
    site,
  )?.[1];
  if (receiver === undefined) return source.isImported(name) || site === '';
  return (
    receiver.startsWith('new ') ||
    source.isImported(rootOf(receiver)) ||
    source.isInstance(receiver)
  );
}

/** `lib.LIMITS.depth` or `newFunction.call(...)`, where the export is undefined. */
function readsFromWhatIsMissing(
  message: string,
  { sites: [site = ''], source }: Circumstances,
): boolean {
  const property =
    /^TypeError: Cannot (?:read|set) properties of undefined \((?:reading|setting) '(\w+)'\)/.exec(
      message,
    )?.[1];
  const holders = property
    ? [...site.matchAll(new RegExp(String.raw`(?<![\w$.)\]])(${CHAIN})\.${property}\b`, 'g'))].map(
        ([, chain = '']) => chain,
      )
    : [];
  const whole =
    /^TypeError: (?:Cannot destructure property '\w+' of ')?([\w$.]+)(?:' as it is undefined| is not iterable)/.exec(
      message,
    )?.[1];
  // A compiler writes `added` as `_lib.added` or `import_lib.added`.
  return [...holders, whole ?? ''].some(
    (chain) => isExport(chain, source) || isExport(chain.replace(/^(import)?_\w+\./, ''), source),
  );
}

/** An assertion that an export or a method exists, or about the value of an export that does not. */
function assertsOnWhatIsMissing(
  { message, actual, expected = '' }: Thrown,
  site: string,
  source: TestSource,
): boolean {
  const sawUndefined = /^['"]?undefined['"]?$/.test(actual ?? '') || SAW_UNDEFINED.test(message);
  const sawFalse = actual === 'false' || /Received: false/.test(message);
  const wantsFunction = /['"]function['"]|instanceof Function|\(Function\)|isFunction/.test(
    site + expected,
  );
  const [, probe, chain = '', follows] = ASSERTION_SUBJECT.exec(site) ?? [];
  const isTypeCheck = probe?.startsWith('typeof') === true;

  if (sawUndefined && ((wantsFunction && !OF_A_RESULT.test(site)) || site.includes('?.(')))
    return true;
  if (sawUndefined && chain.includes('.') && source.callsMethod(chain.split('.').at(-1) ?? ''))
    return true;
  if ((sawFalse && isTypeCheck && wantsFunction) || site.includes('.respondTo(')) return true;
  if (isExport(GUARD.exec(site)?.slice(1).find(Boolean) ?? '', source)) return true;
  if (!isExport(chain, source)) return false;
  if (sawFalse)
    return (
      probe !== undefined || follows === 'instanceof' || /!!|Boolean\(|!==? undefined/.test(site)
    );
  return (
    sawUndefined ||
    (probe !== undefined && !isTypeCheck) ||
    /\.(toHaveProperty|property|ownProperty|keys)\(/.test(site)
  );
}

/** A module, one of its exports, or a member of an exported class. Anything deeper is state, which a bug can leave undefined. */
function isExport(chain: string, source: TestSource): boolean {
  return (
    source.isImported(rootOf(chain)) &&
    (chain.split(/\.|\[/).length <= 2 || chain.includes('.prototype'))
  );
}

function rootOf(chain: string): string {
  return chain.split(/[?.[]/)[0] ?? '';
}
