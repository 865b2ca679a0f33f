// What lies where in a home folder, for the sandbox. Paths are relative to it.

function words(...lists: string[]): string[] {
  return lists.flatMap((list) => list.split(' '));
}

export const CREDENTIALS = words(
  '.ssh .gnupg .netrc .git-credentials .config/git/credentials .config/gh .config/glab-cli',
  '.aws .azure .config/gcloud .kube .docker/config.json .terraform.d/credentials.tfrc.json',
  '.npmrc .pypirc .gem/credentials .cargo/credentials .cargo/credentials.toml',
  '.m2/settings-security.xml .cache/huggingface/token .pgpass .my.cnf .vault-token .secrets',
  '.password-store .local/share/keyrings Library/Keychains .config/op',
  '.claude/.credentials.json .codex/auth.json .config/github-copilot',
  '.mozilla .config/google-chrome .config/chromium .bash_history .zsh_history',
);

/** What toolchains write as they build and test. None holds their settings, or is on PATH. */
export const CACHES = words(
  '.cache Library/Caches .ccache .npm .yarn/berry .bun/install/cache',
  '.pnpm-store .local/share/pnpm/store Library/pnpm/store .local/state/pnpm',
  'go/pkg .cargo/registry .cargo/git .cargo/.package-cache .cargo/.package-cache-mutate',
  '.cargo/.global-cache .m2/repository .m2/wrapper .nuget/packages',
  '.gradle/caches .gradle/daemon .gradle/native .gradle/wrapper .gradle/.tmp',
);

/** Variables that move a cache. */
export const CACHE_VARIABLES = words(
  'XDG_CACHE_HOME npm_config_cache NPM_CONFIG_CACHE YARN_CACHE_FOLDER COREPACK_HOME',
  'GOCACHE GOMODCACHE GOTMPDIR CARGO_TARGET_DIR PIP_CACHE_DIR UV_CACHE_DIR POETRY_CACHE_DIR',
);

/** Any program may keep files here, and makes the folder if it is missing. */
export const COMMON_CACHE = '.cache';

/** A toolchain that has never run cannot make these in a home folder that it may not write. */
export const FIRST_CACHES_BY_MANIFEST: Record<string, string[]> = {
  'go.mod': ['go/pkg'],
  'go.work': ['go/pkg'],
  'Cargo.toml': ['.cargo/registry', '.cargo/git'],
  'pom.xml': ['.m2/repository'],
};

/** Yarn 1 warns, in the output of every script, unless it may write to both of these. */
export const YARN_FOLDERS = { cache: '.cache/yarn', programs: '.yarn/bin' };
/** What Yarn 1 takes for the home folder of root. */
export const YARN_HOME_OF_ROOT = '/usr/local/share';

/** Installed toolchains, and the packages that they have fetched. */
export const TOOLCHAINS = words(
  '.nvm .volta .fnm .bun .deno .yarn/berry .cache/node .local/share/fnm .local/share/pnpm',
  '.pyenv .local/lib .local/pipx .local/share/pipx .local/share/uv/python .local/share/uv/tools',
  '.rustup .cargo go/pkg sdk .cache/go-build .sdkman .m2/repository .m2/wrapper',
  '.asdf .tool-versions .local/share/mise .rbenv Library/pnpm',
);

/** Variables that name the folder of a toolchain. */
export const TOOLCHAIN_VARIABLES = words(
  'GOROOT GOCACHE GOMODCACHE CARGO_HOME RUSTUP_HOME JAVA_HOME VIRTUAL_ENV CONDA_PREFIX',
);

/** What a folder of programs needs from the folder that holds it. */
export const BESIDE_PROGRAMS = words('lib lib64 libexec include pyvenv.cfg');
