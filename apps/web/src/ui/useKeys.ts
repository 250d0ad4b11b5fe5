import { useEffect, useEffectEvent } from 'react';

/**
 * Runs an action for each of these keys anywhere on the page, unless the focused control has a use for it. With
 * `claims`, they go before any other action on the same key while it says so, and rest otherwise.
 */
export function useKeys(actions: Record<string, () => void>, claims?: () => boolean): void {
  const isFirst = claims !== undefined;
  const onKey = useEffectEvent((event: KeyboardEvent) => {
    // Caps Lock must not turn the letters off.
    const action = actions[event.key] ?? actions[event.key?.toLowerCase()];
    if (!action || event.defaultPrevented || event.ctrlKey || event.metaKey || event.altKey || isTaken(event)) return;
    if (claims && !claims()) return;
    event.preventDefault();
    action();
  });
  useEffect(() => {
    const listener = (event: KeyboardEvent) => onKey(event);
    addEventListener('keydown', listener, isFirst);
    return () => removeEventListener('keydown', listener, isFirst);
  }, [isFirst]);
}

function isTaken({ target, key }: KeyboardEvent): boolean {
  if (!(target instanceof Element) || target.matches('[type=range]')) return false;
  if (target.closest('dialog, [popover], [contenteditable]')) return true;
  if (target.matches('[type=radio]')) return key === ' ' || key.startsWith('Arrow');
  if (target.matches('button, summary, [type=checkbox], [role=button]')) return key === ' ' || key === 'Enter';
  // A presenter's remote sends these two, and must work straight after a setting was typed.
  if (target.matches('input, select')) return key !== 'PageDown' && key !== 'PageUp';
  return false;
}
