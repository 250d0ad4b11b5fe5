/** What a scenario may ask for. The catalogue's ranges bound each setting. */
export const LIMITS = {
  fileBytes: 256_000,
  nesting: 20,
  /** Values in the file once its aliases are expanded. */
  nodes: 100_000,
  points: 100_000,
  runs: 100_000_000,
  /** How many problems are reported at once. */
  problems: 50,
} as const;

export function formatCount(count: number): string {
  return count.toLocaleString('en-US');
}
