import { UsageError } from '../core/domain/errors';
import type { RunOptions } from '../core/domain/options';
import type { Model } from '../core/domain/model';
import type { Models } from '../core/domain/ports';
import {
  ANTHROPIC_BASE_URL,
  createModel,
  keyFromEnvironment,
  keyVariableFor,
  OPENAI_BASE_URL,
} from '../core/session';
import { commandLineFetch } from './fetch';

type ModelChoice = Pick<
  RunOptions,
  | 'baseUrl'
  | 'model'
  | 'fallbackModel'
  | 'secondModel'
  | 'api'
  | 'temperature'
  | 'reasoning'
  | 'idleTimeoutSeconds'
>;

/** Flags come first, then what the run had, then the environment. */
export function chooseModel(given: ModelChoice, earlier: ModelChoice = {}): ModelChoice {
  const { PROOFLOOP_BASE_URL, PROOFLOOP_MODEL } = process.env;
  // A run from the editor may have used one of VS Code's models, which has no endpoint.
  const earlierModel = earlier.baseUrl === undefined ? undefined : earlier.model;
  const usualUrl = given.api === 'anthropic' ? ANTHROPIC_BASE_URL : OPENAI_BASE_URL;
  return {
    baseUrl: given.baseUrl ?? earlier.baseUrl ?? (PROOFLOOP_BASE_URL || usualUrl),
    model: given.model ?? earlierModel ?? (PROOFLOOP_MODEL || undefined),
    fallbackModel: given.fallbackModel ?? earlier.fallbackModel,
    secondModel: given.secondModel ?? earlier.secondModel,
    api: given.api ?? earlier.api,
    temperature: given.temperature ?? earlier.temperature,
    reasoning: given.reasoning ?? earlier.reasoning,
    idleTimeoutSeconds: given.idleTimeoutSeconds ?? earlier.idleTimeoutSeconds,
  };
}

export function modelsOf(choice: ModelChoice): Models {
  const { baseUrl = OPENAI_BASE_URL, model, fallbackModel, secondModel } = choice;
  if (model === undefined) {
    throw new UsageError(
      "No model is chosen. Give --model, and --base-url unless it is one of OpenAI's; " +
        'or set PROOFLOOP_MODEL and PROOFLOOP_BASE_URL.',
    );
  }
  const apiKey = keyFromEnvironment(baseUrl, process.env);
  const keyVariable = keyVariableFor(baseUrl);
  if (!apiKey && keyVariable) {
    throw new UsageError(
      `There is no key for ${new URL(baseUrl).host}. ` +
        `Set PROOFLOOP_API_KEY or ${keyVariable}, or give another --base-url.`,
    );
  }
  const create = (name: string): Model =>
    createModel({ ...choice, baseUrl, apiKey, model: name, fetch: commandLineFetch });
  return {
    primary: create(model),
    fallback: fallbackModel === undefined ? undefined : create(fallbackModel),
    second: secondModel === undefined ? undefined : create(secondModel),
  };
}
