import { delimiter, join, relative } from 'node:path';
import { findProgram, quoteArgument } from '../../process';
import { isFile, programsFolder, virtualEnvironmentFor } from '../../project';
import type { Environment, EnvironmentAdditions, RunnerRequest } from '../runner';
import { writeShim } from '../shims';
import { bytecodeFolder, prepareBytecode } from './bytecode';

const TOX_PASS_ENV = 'testenv.pass_env+=PYTHONPATH,PYTHONPYCACHEPREFIX,PROOFLOOP_*';
const PYTHON_STARTERS = [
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

/** Gives a run the project's own environment, our hooks, the copy's source and fresh bytecode. */
export async function preparePython(request: RunnerRequest): Promise<EnvironmentAdditions> {
  const { root, workspaceRoot, assetsDir, reportDir, env: given } = request;
  const original = await virtualEnvironmentFor(workspaceRoot, request.invocations, given);
  const virtualEnvironment = original && (await counterpartOf(original, request));
  const programs = virtualEnvironment ? [programsFolder(virtualEnvironment)] : [];
  const hooks = join(assetsDir, 'hooks/python');
  const shims = join(reportDir, 'bin');
  await prepareBytecode(request, original, virtualEnvironment);
  await keepHooksOnPath(shims, hooks, [...programs, given.PATH ?? ''].join(delimiter));

  const inCopy = root !== workspaceRoot;
  const env: Environment = {
    PYTHONPATH: given.PYTHONPATH ? hooks + delimiter + given.PYTHONPATH : hooks,
    PYTHONPYCACHEPREFIX: bytecodeFolder(request),
    // The order of a set must not differ between runs that are compared.
    PYTHONHASHSEED: given.PYTHONHASHSEED ?? '0',
    PROOFLOOP_WORKSPACE: workspaceRoot,
    PROOFLOOP_COPY: inCopy ? root : undefined,
    TOX_OVERRIDE: given.TOX_OVERRIDE ? `${given.TOX_OVERRIDE};${TOX_PASS_ENV}` : TOX_PASS_ENV,
  };
  if (virtualEnvironment) env.VIRTUAL_ENV = virtualEnvironment;
  if (virtualEnvironment && inCopy) {
    env.UV_PROJECT_ENVIRONMENT = virtualEnvironment;
    // A sync could point the user's environment at a copy that is about to go.
    env.UV_NO_SYNC = '1';
  }
  return { env, path: [shims, ...programs] };
}

/** A copy has its own environment, if the project keeps that in its repository. */
async function counterpartOf(environment: string, request: RunnerRequest): Promise<string> {
  const inCopy = join(request.root, relative(request.workspaceRoot, environment));
  return (await isFile(inCopy, 'pyvenv.cfg')) ? inCopy : environment;
}

/** `PYTHONPATH=src pytest` would drop our hooks, so the programs that start Python restore them. */
async function keepHooksOnPath(shims: string, hooks: string, path: string): Promise<void> {
  if (process.platform === 'win32') return;
  const variables = { PYTHONPATH: `${quoteArgument(hooks)}"\${PYTHONPATH:+:$PYTHONPATH}"` };
  await Promise.all(
    PYTHON_STARTERS.map(async (name) => {
      const program = await findProgram(name, { PATH: path });
      if (program) await writeShim(shims, name, [program], variables);
    }),
  );
}
