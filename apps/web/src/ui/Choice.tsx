import { useId } from 'react';

interface ChoiceProps<T extends string> {
  label: string;
  options: { id: T; label: string }[];
  value: T;
  onChange(value: T): void;
  look?: 'segments' | 'tabs';
}

/** One of a few. They are radio buttons underneath, so the keyboard works as it does everywhere. */
export function Choice<T extends string>({ label, options, value, onChange, look = 'segments' }: ChoiceProps<T>) {
  const name = useId();
  return (
    <div className={`choice ${look}`} role="radiogroup" aria-label={label}>
      {options.map((option) => (
        <label key={option.id}>
          <input
            type="radio"
            name={name}
            checked={option.id === value}
            onChange={() => onChange(option.id)}
            // After a click the arrow keys should step through the run, not through these options.
            onClick={(event) => event.detail > 0 && event.currentTarget.blur()}
          />
          <span>{option.label}</span>
        </label>
      ))}
    </div>
  );
}
