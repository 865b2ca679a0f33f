import type { Platform } from '../runner';
import { missingPackage } from './missing-packages';
import { preload } from './preload';
import { optionFiles } from './setup-files';
import { typeErrors } from './type-errors';

const PRELOAD_OPTION = /^(-r|--(require|import|loader|experimental-loader|env-file))$/;

export const nodePlatform: Platform = {
  setUp: preload,
  missingDependency: missingPackage,
  buildErrors: typeErrors,
  preloadedFiles: (root, invocation) => optionFiles(root, invocation, PRELOAD_OPTION),
};
