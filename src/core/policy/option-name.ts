/** `--color` for `--color=never`. */
export function optionName(option: string): string {
  return option.split('=', 1)[0] ?? '';
}
