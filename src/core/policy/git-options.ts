// The options of read-only git that are known to write nothing, start nothing, read no other file,
// and print diffs in a form that withoutSecretHunks can read. Any other option needs approval, and
// so does an abbreviation, which git would accept.

export interface GitOptions {
  /** Whole long options, with or without `=value`. */
  long: Set<string>;
  /** A word of short options. */
  short: RegExp;
}

/** Each list has names with spaces between. */
function longOptions(...lists: string[]): Set<string> {
  return new Set(lists.flatMap((list) => list.split(' ')).map((name) => `--${name}`));
}

const DIFF = [
  'patch no-patch unified raw patch-with-raw patch-with-stat stat stat-width',
  'stat-count numstat shortstat dirstat summary compact-summary',
  'name-only name-status diff-filter find-renames find-copies no-renames',
  'break-rewrites irreversible-delete full-index abbrev no-abbrev',
  'minimal patience histogram diff-algorithm function-context inter-hunk-context',
  'indent-heuristic no-prefix default-prefix',
  'ignore-all-space ignore-space-change ignore-space-at-eol',
  'ignore-cr-at-eol ignore-blank-lines ignore-submodules',
  'color no-color no-ext-diff no-textconv text exit-code quiet pickaxe-all pickaxe-regex cc',
];
const HISTORY = [
  'oneline format pretty date relative-date abbrev-commit no-abbrev-commit',
  'decorate no-decorate source parents children graph',
  'max-count skip since until after before author committer',
  'grep all-match invert-grep regexp-ignore-case',
  'extended-regexp fixed-strings perl-regexp not merges no-merges first-parent follow reverse',
  'topo-order date-order author-date-order left-right left-only right-only',
  'cherry cherry-pick cherry-mark boundary ancestry-path',
  'full-history full-diff simplify-by-decoration no-walk walk-reflogs',
  'no-notes no-show-signature no-diff-merges root',
];

const HISTORY_SHORT = /^-(\d+|n\d*|[pusawbWRDiEFPgmcqrt]+|[UMCB]\d*%?|[SGL].*)$/s;

export const READ_ONLY_GIT = new Map<string, GitOptions>([
  [
    'log',
    { long: longOptions(...DIFF, ...HISTORY, 'all branches tags remotes'), short: HISTORY_SHORT },
  ],
  // A tag can point at a file's content, which `git show --all` would print.
  ['show', { long: longOptions(...DIFF, ...HISTORY), short: HISTORY_SHORT }],
  [
    'diff',
    {
      long: longOptions(...DIFF, 'cached staged merge-base base ours theirs'),
      short: /^-([pusawbWRDcr]+|[UMCB]\d*%?|[SG].*)$/s,
    },
  ],
  [
    'status',
    {
      long: longOptions(
        'short long branch porcelain verbose show-stash untracked-files',
        'ignored ignore-submodules ahead-behind no-renames',
      ),
      short: /^-[sbv]*(u(no|normal|all)?)?$/,
    },
  ],
  [
    'blame',
    {
      long: longOptions(
        'porcelain line-porcelain date abbrev root show-name show-number',
        'show-email show-stats first-parent since ignore-rev minimal',
      ),
      short: /^-([bcefnlpstw]+|[MC]\d*|L.*)$/s,
    },
  ],
]);

/** Options of `git log` whose value, in the next word, is text and not a path. */
export const TEXT_OPTIONS = new Set(['-S', '-G', ...longOptions('grep author committer')]);

/** What may stand between `git` and its subcommand. */
export const GLOBAL_OPTIONS = new Set([
  '--no-pager',
  '-P',
  '--no-optional-locks',
  '--literal-pathspecs',
]);

const PATCH_OPTION = /^(--(patch|unified|cc|function-context)|-[LU]|-(?![SG])[a-zA-Z]*[pumcW])/;
/** These cannot take the next word for their value. */
const SELF_CONTAINED_OPTION = /^--(cached|staged|oneline|no-color|[\w-]+=.*)$/;
const SUMMARY_OPTION = /^(-s|--(no-patch|quiet|stat|numstat|shortstat|name-only|name-status))$/;

export function mayPrintHunks(subcommand: string, options: string[]): boolean {
  if (subcommand === 'blame') return false;
  if (subcommand === 'status') return options.some((option) => option.includes('v'));
  if (options.some((option) => PATCH_OPTION.test(option))) return true;
  if (subcommand === 'log') return false;
  // After any other option, `--stat` may be that option's value.
  const deciding = options.find((option) => !SELF_CONTAINED_OPTION.test(option));
  return !SUMMARY_OPTION.test(deciding ?? '');
}
