import type { MessageCreateParams } from '@anthropic-ai/sdk/resources/messages';
import type { ReasoningLevel } from '../../domain/model';
import type { Dialect } from '../dialect';

type Limits = Pick<MessageCreateParams, 'max_tokens' | 'thinking' | 'output_config'>;
type ThinkingLevel = Exclude<ReasoningLevel, 'none'>;

const LEAST_BUDGET = 1024;
/** For the models that take a number of tokens in place of a level. */
const BUDGETS: Record<ThinkingLevel, number> = {
  minimal: LEAST_BUDGET,
  low: 4000,
  medium: 10_000,
  high: 16_000,
  xhigh: 24_000,
  max: 32_000,
};

/** A change of `thinking` or of the effort empties the cache, so neither depends on the request. */
export function thinkingAndLimit(wantedTokens: number | undefined, dialect: Dialect): Limits {
  const { level, thinking, mostOutputTokens } = dialect;
  const limitWith = (budget: number): number =>
    Math.min(budget + (wantedTokens ?? Infinity), mostOutputTokens);
  if (thinking === 'unsaid') return { max_tokens: limitWith(0) };
  if (level === 'none') return { max_tokens: limitWith(0), thinking: { type: 'disabled' } };
  if (thinking === 'adaptive') {
    const effort = level === 'minimal' ? 'low' : level;
    return {
      max_tokens: limitWith(0),
      thinking: { type: 'adaptive' },
      output_config: effort && { effort },
    };
  }
  const affordable = Math.max(LEAST_BUDGET, Math.floor(mostOutputTokens / 2));
  const budget = Math.min(BUDGETS[level ?? 'medium'], affordable);
  return { max_tokens: limitWith(budget), thinking: { type: 'enabled', budget_tokens: budget } };
}
