import { findProgram } from '../../process';
import { namesIn } from '../folders';
import { isFile } from '../project-files';
import { findVirtualEnvironment } from './virtual-environment';

const PYTHON_PROJECT_FILE =
  /\.py$|^(pyproject\.toml|setup\.cfg|tox\.ini|pytest\.(ini|toml)|Pipfile|requirements.*)$/;
const USUAL_FOLDERS = ['', 'src', 'tests', 'test'];

export async function isPythonProject(root: string): Promise<boolean> {
  const names = await Promise.all(USUAL_FOLDERS.map((folder) => namesIn(root, folder)));
  return names.flat().some((name) => PYTHON_PROJECT_FILE.test(name));
}

/**
 * How this project starts Python. Its virtual environment is put on PATH for a run, so the command
 * need not name it.
 */
export async function pythonOf(root: string): Promise<string> {
  if (await findVirtualEnvironment(root, process.env)) return 'python';
  if ((await isFile(root, 'uv.lock')) && (await findProgram('uv'))) return 'uv run python';
  return process.platform === 'win32' ? 'python' : 'python3';
}
