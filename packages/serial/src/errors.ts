export type BoardErrorCode =
  | 'cannot-open'
  | 'closed'
  | 'unplugged'
  | 'reset'
  | 'silent'
  | 'garbled'
  | 'refused'
  | 'wrong-version'
  | 'no-loader'
  | 'bad-image'
  | 'wrong-chip'
  | 'locked'
  | 'write-failed'
  | 'not-verified';

/** Its message is for the user, and says what to do. */
export class BoardError extends Error {
  override readonly name = 'BoardError';

  constructor(
    readonly code: BoardErrorCode,
    message: string,
  ) {
    super(message);
  }
}

export class WrongVersion extends BoardError {
  constructor(
    readonly chip: string,
    message: string,
  ) {
    super('wrong-version', message);
  }
}

export const messageOf = (thrown: unknown) => (thrown instanceof Error ? thrown.message : String(thrown));
