import * as z from 'zod';
import type { ToolSpec } from '../domain/model';
import { applyDiffTool } from './apply-diff';
import { askUserTool } from './ask-user';
import { delegate } from './delegate';
import { deleteFile } from './delete-file';
import { editFile } from './edit-file';
import { finish } from './finish';
import { listFiles } from './list-files';
import { readFile } from './read-file';
import { runCommand } from './run-command';
import { runTestsTool } from './run-tests';
import { search } from './search';
import type { Tool } from './tool';
import { updateNotes } from './update-notes';
import { writeFile } from './write-file';

export const READING_TOOLS: Tool[] = [readFile, listFiles, search];
export const TOOLS: Tool[] = [
  ...READING_TOOLS,
  editFile,
  applyDiffTool,
  writeFile,
  deleteFile,
  runTestsTool,
  runCommand,
  updateNotes,
  askUserTool,
  delegate,
  finish,
];

/**
 * Keywords that cost tokens, and that some services refuse. The arguments are validated here anyway.
 * A large `maxLength` makes llama.cpp drop the grammar that keeps every call well formed.
 */
const LEFT_OUT = new Set([
  '$schema',
  'additionalProperties',
  'minimum',
  'maximum',
  'exclusiveMinimum',
  'minLength',
  'maxLength',
  'default',
]);

export function specsOf(tools: readonly Tool[]): ToolSpec[] {
  return tools.map(({ name, description, input }) => {
    const json = JSON.stringify(z.toJSONSchema(input, { io: 'input' }), (key, value: unknown) =>
      LEFT_OUT.has(key) ? undefined : value,
    );
    return { name, description, parameters: JSON.parse(json) as ToolSpec['parameters'] };
  });
}
