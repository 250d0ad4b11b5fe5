/** Its path under `scenarios/`. The build reads this too. */
export const OPENING_EXAMPLE = 'examples/post-quantum-tls.yaml';
