/** The folder of the running bundle, `dist`. */
export const BUNDLE = new URL('.', import.meta.url);
export const PAGE = new URL('web/', BUNDLE);
export const SCENARIOS = new URL('../scenarios/', BUNDLE);
