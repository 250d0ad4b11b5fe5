import { formatValue } from '@handshake-lab/scenario';
import { valueLabel } from '../run/describe.ts';
import { edit } from '../state/workspace.ts';
import { DraftInput } from '../ui/DraftInput.tsx';
import { type Entry, NOT_SET } from './entries.ts';

/** The control that suits a setting's kind. */
export function Control({ id, entry }: { id: string; entry: Entry }) {
  const { path, field, value, implied, text, problem } = entry;
  const fallback = entry.fallback ?? implied;
  const common = { id, 'aria-invalid': !!problem, 'aria-describedby': problem ? `${id}-problem` : 'about-setting' };

  if (field.kind === 'flag' && !field.optional) {
    return (
      <input
        type="checkbox"
        {...common}
        checked={value === true}
        onChange={({ target }) => edit(path, String(target.checked))}
      />
    );
  }
  if (field.kind === 'choice') {
    const unset =
      implied === null
        ? fallback === null
          ? 'Not set'
          : 'None'
        : `Same: ${valueLabel({ field, value: null, implied })}`;
    const options = [...(field.optional ? [{ id: 'none', label: unset }] : []), ...field.choices];
    return (
      <select {...common} value={text} onChange={({ target }) => edit(path, target.value)}>
        {!options.some((option) => option.id === text) && <option>{text}</option>}
        {options.map((option) => (
          <option key={option.id} value={option.id}>
            {option.label}
          </option>
        ))}
      </select>
    );
  }
  const isList = field.kind === 'list';
  // Where the default is a value, `none` turns it off and is worth showing.
  const isUnset = value === null && entry.fallback === null && !problem;
  const bare = (written: string) => (isList ? written.replace(/^\[|\]$/g, '') : written);
  const wrapped = (typed: string) => (isList && typed !== 'none' ? `[${bare(typed)}]` : typed);
  const usual = fallback === null ? '' : bare(formatValue(field, fallback));
  return (
    <DraftInput
      {...common}
      className={isList || field.kind === 'text' ? 'long' : undefined}
      value={isUnset ? usual : bare(text)}
      placeholder={fallback === null ? NOT_SET : usual || (isList ? 'none' : '')}
      onType={(typed) => edit(path, typed.trim() === '' ? null : wrapped(typed.trim()))}
    />
  );
}
