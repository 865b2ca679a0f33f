import { roleByName } from './roles';

const BENCHMARK_FOLDER = /^(?:.*?\/)??bench(es|marks?)?\//;
const SOURCE_FOLDER = /(^|\/)(src|lib|source|app|cmd|internal|pkg)\//;

/** The folder of benchmarks that holds this file, by name alone. Among the source, it is source. */
export function benchmarkFolderOf(path: string): string | undefined {
  const [folder] = BENCHMARK_FOLDER.exec(path) ?? [];
  if (folder === undefined || SOURCE_FOLDER.test(folder)) return undefined;
  return roleByName(path) === 'source' ? folder : undefined;
}
