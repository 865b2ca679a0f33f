import { rm } from 'node:fs/promises';
import { delimiter, join, parse } from 'node:path';
import { findProgram, quoteArgument } from '../../process';
import { namesIn } from '../../project/folders';
import type { Invocation, RunnerSetup, RunnerRequest } from '../runner';
import { writeShim } from '../shims';
import { findVirtualEnvironment, programsFolder } from '../../project/python/virtual-environment';

const INTERPRETER = /^(python[\d.]*|pypy[\d.]*|py|coverage)$/;
const BYTECODE = 'bytecode';
const STARTERS = [
  'python',
  'python3',
  'pytest',
  'coverage',
  'django-admin',
  'uv',
  'poetry',
  'pipenv',
  'pdm',
  'hatch',
];

/** The module or script that an invocation runs, then its arguments: `python -m pytest -q` and `pytest -q` give the same. */
export function pythonCommand({ program, args }: Invocation): string[] {
  if (!INTERPRETER.test(program)) return [program, ...args];
  const at = args.findIndex((arg) => arg.startsWith('-m') || arg.endsWith('.py'));
  const [first = '', ...rest] = at === -1 ? [] : args.slice(at);
  const [name = '', ...after] =
    first === '-m' ? rest : [first.replace(/^-m|^.*[\\/]/, ''), ...rest];
  return name === 'coverage'
    ? pythonCommand({ program: name, args: after, folder: '', direct: false })
    : [name, ...after];
}

/** What any Python test run needs: the project's own environment, our hooks, the copy's source and no stale bytecode. */
export async function pythonSettings(
  run: RunnerRequest,
): Promise<Required<Pick<RunnerSetup, 'env' | 'path'>>> {
  const { root, workspaceRoot, assetsDir, cacheDir, reportDir, env } = run;
  const projects = [
    ...run.invocations.map(({ folder }) => join(workspaceRoot, folder)),
    workspaceRoot,
  ];
  const environment = (
    await Promise.all(projects.map((project) => findVirtualEnvironment(project, env)))
  ).find(Boolean);
  const programs = environment ? [programsFolder(environment)] : [];
  const hooks = join(assetsDir, 'hooks/python');
  const inCopy = root !== workspaceRoot;
  await forgetBytecode(run, environment);
  await keepHooksOnPath(
    join(reportDir, 'bin'),
    hooks,
    [...programs, env.PATH ?? ''].join(delimiter),
  );
  return {
    path: [join(reportDir, 'bin'), ...programs],
    env: {
      PYTHONPATH: [hooks, env.PYTHONPATH].filter(Boolean).join(delimiter),
      PYTHONPYCACHEPREFIX: join(cacheDir, BYTECODE),
      PROOFLOOP_WORKSPACE: workspaceRoot,
      PROOFLOOP_COPY: inCopy ? root : undefined,
      TOX_OVERRIDE: [
        env.TOX_OVERRIDE,
        'testenv.pass_env+=PYTHONPATH,PYTHONPYCACHEPREFIX,PROOFLOOP_*',
      ]
        .filter(Boolean)
        .join(';'),
      ...(environment && { VIRTUAL_ENV: environment }),
      // A sync would point the user's environment at a copy that is about to go.
      ...(environment && inCopy && { UV_PROJECT_ENVIRONMENT: environment, UV_NO_SYNC: '1' }),
    },
  };
}

/** Below its cache prefix, Python repeats the path of each source file. */
export function bytecodeOf({ cacheDir, root }: RunnerRequest): string {
  return join(cacheDir, BYTECODE, root.slice(parse(root).root.length));
}

/** Python trusts bytecode whose source has the same size and second. The project's goes before each run; that of libraries stays. */
async function forgetBytecode(run: RunnerRequest, environment: string | undefined): Promise<void> {
  const { root } = run;
  const mirror = bytecodeOf(run);
  const stale = (await namesIn(mirror)).filter((name) => join(root, name) !== environment);
  await Promise.all(stale.map((name) => rm(join(mirror, name), { recursive: true, force: true })));
}

/** `PYTHONPATH=src pytest` would drop our hooks, so the programs that start Python put them back. */
async function keepHooksOnPath(folder: string, hooks: string, path: string): Promise<void> {
  if (process.platform === 'win32') return;
  await Promise.all(
    STARTERS.map(async (name) => {
      const program = await findProgram(name, { PATH: path });
      if (program)
        await writeShim(folder, name, [program], {
          PYTHONPATH: `${quoteArgument(hooks)}"\${PYTHONPATH:+:$PYTHONPATH}"`,
        });
    }),
  );
}
