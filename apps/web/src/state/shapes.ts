// Checks of values that come from a link or from storage, which anybody may have written.

export type Shape<T> = (value: unknown) => value is T;

/** The type that a shape admits. */
export type Of<S> = S extends Shape<infer T> ? T : never;

export const flag: Shape<boolean> = (value) => typeof value === 'boolean';

export const text =
  (longest = 200): Shape<string> =>
  (value): value is string =>
    typeof value === 'string' && value.length <= longest;

export const number =
  (least = 0, most = Number.MAX_SAFE_INTEGER): Shape<number> =>
  (value): value is number =>
    typeof value === 'number' && value >= least && value <= most;

export const integer =
  (least?: number, most?: number): Shape<number> =>
  (value): value is number =>
    Number.isInteger(value) && number(least, most)(value);

export const oneOf =
  <const T>(...choices: T[]): Shape<T> =>
  (value): value is T =>
    choices.includes(value as T);

export const nullable =
  <T>(shape: Shape<T>): Shape<T | null> =>
  (value): value is T | null =>
    value === null || shape(value);

/** For a field that may be missing, as one that is added after a release must be. */
export const optional =
  <T>(shape: Shape<T>): Shape<T | undefined> =>
  (value): value is T | undefined =>
    value === undefined || shape(value);

export const listOf =
  <T>(shape: Shape<T>, longest: number): Shape<T[]> =>
  (value): value is T[] =>
    Array.isArray(value) && value.length <= longest && value.every((item) => shape(item));

export const isObject = (value: unknown): value is Record<string, unknown> =>
  typeof value === 'object' && value !== null && !Array.isArray(value);

/** An object with any keys, whose values all have one shape. */
export const mapOf =
  <T>(shape: Shape<T>, largest: number): Shape<Record<string, T>> =>
  (value): value is Record<string, T> =>
    isObject(value) && listOf(shape, largest)(Object.values(value));

/** An object with these fields. Others are let through, so that a later release may add some. */
export const fields =
  <S extends Record<string, Shape<unknown>>>(shapes: S): Shape<{ [Name in keyof S]: Of<S[Name]> }> =>
  (value): value is { [Name in keyof S]: Of<S[Name]> } =>
    isObject(value) && Object.entries(shapes).every(([name, shape]) => shape(value[name]));
