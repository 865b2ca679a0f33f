import { comparable, filesNamed, foldersNamed } from './names';

const MANIFESTS = [
  'package.json package.yaml pnpm-workspace.yaml lerna.json',
  'nx.json turbo.json deno.json deno.jsonc bunfig.toml',
  '.npmrc .yarnrc .yarnrc.yml .pnpmfile.cjs .pnp.cjs .nvmrc .node-version',
  'pyproject.toml setup.py setup.cfg Pipfile requirements*.txt requirements*.in',
  '*-requirements.txt requirements/*.txt constraints.txt',
  'environment.yml environment.yaml uv.toml poetry.toml hatch.toml .python-version .tool-versions',
  'go.mod go.work Cargo.toml rust-toolchain rust-toolchain.toml',
  'pom.xml mvnw mvnw.cmd *.gradle *.gradle.kts gradle.properties',
  'gradlew gradlew.bat libs.versions.toml gradle-wrapper.*',
  'Gemfile *.gemspec composer.json *.csproj *.fsproj *.sln Directory.Build.props',
  'mix.exs Package.swift pubspec.yaml CMakeLists.txt',
];
const LOCKFILES = [
  '*.lock *.lockfile package-lock.json npm-shrinkwrap.json pnpm-lock.yaml',
  'bun.lockb packages.lock.json pylock*.toml go.sum go.work.sum',
];
const TEST_CONFIGURATION = [
  'Makefile GNUmakefile justfile .justfile Taskfile.yml Taskfile.yaml Rakefile',
  'jest.config.* jest.*.config.* jest.setup.* vitest.config.* vitest.*.config.*',
  'vitest.workspace.* vitest.setup.* vite.config.*',
  '.mocharc .mocharc.* mocha.opts .taprc ava.config.* karma.conf.*',
  'playwright.config.* cypress.config.* node.config.json',
  '.nycrc .nycrc.* nyc.config.* .c8rc .c8rc.* .babelrc .babelrc.* babel.config.* .swcrc',
  'pytest.ini .pytest.ini pytest.toml .pytest.toml conftest.py tox.ini',
  'tox.toml noxfile.py .coveragerc sitecustomize.py usercustomize.py',
  'nextest.toml junit-platform.properties testng.xml phpunit.xml phpunit.xml.dist .rspec',
];
const CI_CONFIGURATION = [
  '*.gitlab-ci.yml .travis.yml Jenkinsfile azure-pipelines*.yml bitbucket-pipelines.yml',
  'appveyor.yml .appveyor.yml .drone.yml',
  '.cirrus.yml .woodpecker.yml cloudbuild.yaml buildspec.yml',
  '.pre-commit-config.yaml lefthook.yml CODEOWNERS',
];
const TOOL_SETTINGS = [
  '.gitignore .gitattributes .gitmodules *.code-workspace .devcontainer.json .envrc .mcp.json',
  'AGENTS.md AGENTS.override.md CLAUDE.md CLAUDE.local.md .cursorrules',
];

const FILES = filesNamed(
  ...MANIFESTS,
  ...LOCKFILES,
  ...TEST_CONFIGURATION,
  ...CI_CONFIGURATION,
  ...TOOL_SETTINGS,
);
const FOLDERS = foldersNamed(
  '.github .gitlab .gitea .forgejo .circleci .buildkite .woodpecker .ci .husky .githooks',
  '.git .vscode .idea .devcontainer .claude .cursor .cargo .mvn .yarn',
  // Installed dependencies: a change there would pass the tests and be in no commit.
  'node_modules site-packages .venv',
);

/** Whether the file decides how the project is installed, tested or worked on. */
export function isProtected(path: string): boolean {
  const name = comparable(path);
  return FILES.test(name) || FOLDERS.test(name);
}
