import * as z from 'zod';
import { parseJsonAs } from '../../util/json';
import { folderBelow } from '../commands/script-call';
import type { MonorepoReader } from './monorepo';
import { singleCallOf, withOptions } from './single-call';

const OWN_SELECTION = /^(-p|--projects?)(=|$)/;

const graphSchema = z.object({
  graph: z.object({
    nodes: z.record(z.string(), z.object({ data: z.object({ root: z.string() }) })),
    dependencies: z.record(z.string(), z.array(z.object({ target: z.string() }))),
  }),
});

/** nx also knows of projects with no manifest, and of imports that no manifest declares. */
export const readNxProjects: MonorepoReader = async ({ root, testCommand, askTool }) => {
  const call = await singleCallOf(root, testCommand);
  if (call?.program !== 'nx') return undefined;
  const graph = parseJsonAs(
    graphSchema,
    await askTool(call.with(['graph', '--file=stdout'])),
  )?.graph;
  if (!graph) return 'unreadable';

  const packages = Object.entries(graph.nodes).map(([name, { data }]) => ({
    name,
    folder: folderBelow('', data.root),
    dependencies: (graph.dependencies[name] ?? []).map(({ target }) => target),
  }));
  const { args } = call;
  return {
    packages: packages.sort((a, b) => (a.name < b.name ? -1 : 1)),
    narrow(selected) {
      if (args[0] !== 'run-many' || args.some((word) => OWN_SELECTION.test(word))) return undefined;
      const names = selected.map(({ name }) => name).join(',');
      const others = args.filter((word) => word !== '--all');
      return { command: call.replacedBy([call.with(withOptions(others, ['--projects', names]))]) };
    },
  };
};
