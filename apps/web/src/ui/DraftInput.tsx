import { type ComponentProps, useState } from 'react';

interface DraftInputProps extends Omit<ComponentProps<'input'>, 'value' | 'onChange'> {
  value: string;
  onType(text: string): void;
}

/** Reports every keystroke, and shows what was typed, not its tidied form, until the user leaves it. */
export function DraftInput({ value, onType, ...rest }: DraftInputProps) {
  const [draft, setDraft] = useState<string | null>(null);
  return (
    <input
      type="text"
      autoComplete="off"
      spellCheck={false}
      {...rest}
      value={draft ?? value}
      onChange={({ target }) => {
        setDraft(target.value);
        onType(target.value);
      }}
      onBlur={() => setDraft(null)}
    />
  );
}
