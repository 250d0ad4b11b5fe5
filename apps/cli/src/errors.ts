import { getSystemErrorMap } from 'node:util';

/** Bad input: exit status 2. */
export class InputError extends Error {}

/** A failure of the machine, such as a full disk: exit status 1, but no stack trace. */
export class SystemFailure extends Error {}

export function codeOf(error: unknown): string | undefined {
  return (error as NodeJS.ErrnoException | null)?.code;
}

/** `no such file or directory`, without the system call and the temporary file's name. */
export function reasonOf(error: unknown): string {
  const { errno = 0, message } = error as NodeJS.ErrnoException;
  return codeOf(error) === 'EISDIR' ? 'it is a folder' : (getSystemErrorMap().get(errno)?.[1] ?? message);
}
