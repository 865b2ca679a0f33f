import { UsageError } from '../domain/errors';
import type { RunOptions } from '../domain/options';

type Prices = Pick<RunOptions, 'maxCost' | 'inputPrice' | 'cachedPrice' | 'outputPrice'>;

/** An older run may hold prices that are refused today. It keeps them until one is `given`. */
export function checkPrices(prices: Prices, given: Prices): void {
  const changes = [given.maxCost, given.inputPrice, given.cachedPrice, given.outputPrice];
  if (changes.every((value) => value === undefined)) return;
  const fault = limitFault(prices) ?? cachedPriceFault(prices);
  if (fault) throw new UsageError(fault);
}

/** With one price missing, those tokens would be free, and the limit would not hold. */
function limitFault({ maxCost, inputPrice, outputPrice }: Prices): string | undefined {
  const missing: string[] = [];
  if (inputPrice === undefined) missing.push('the input price (--input-price)');
  if (outputPrice === undefined) missing.push('the output price (--output-price)');
  if (maxCost === undefined || missing.length === 0) return undefined;
  return `A limit on cost needs prices, each for a million tokens. Set ${missing.join(' and ')}.`;
}

function cachedPriceFault({ inputPrice, cachedPrice }: Prices): string | undefined {
  if (cachedPrice === undefined) return undefined;
  if (inputPrice === undefined) {
    return 'The cached price needs the input price (--input-price) too.';
  }
  if (cachedPrice <= inputPrice) return undefined;
  return (
    `The cached price, ${cachedPrice}, is above the input price, ${inputPrice}. ` +
    'It is the price of input that is read from the cache.'
  );
}
