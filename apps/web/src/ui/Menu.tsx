import { type KeyboardEvent, type ReactNode, useId, useRef, useState } from 'react';
import { flushSync } from 'react-dom';
import { Icon } from './Icon.tsx';

/** A button that opens a list of actions. The browser's popover closes it on Escape and on a click elsewhere. */
export function Menu({ label, children }: { label: string; children: ReactNode }) {
  const id = useId();
  const button = useRef<HTMLButtonElement>(null);
  const [wasOpened, setWasOpened] = useState(false);

  function prepare(list: HTMLElement) {
    flushSync(() => setWasOpened(true));
    const anchor = button.current?.getBoundingClientRect();
    if (!anchor) return;
    const onLeft = anchor.left < innerWidth / 2;
    list.style.top = `${anchor.bottom + 4}px`;
    list.style.left = onLeft ? `${anchor.left}px` : 'auto';
    list.style.right = onLeft ? 'auto' : `${innerWidth - anchor.right}px`;
  }

  function moveFocus(event: KeyboardEvent<HTMLElement>) {
    const direction = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (!direction) return;
    event.preventDefault();
    const items = enabledItems(event.currentTarget);
    items.at((items.indexOf(event.target as HTMLElement) + direction) % items.length)?.focus();
  }

  return (
    <>
      <button type="button" ref={button} popoverTarget={id} aria-haspopup="menu">
        {label} <Icon name="down" />
      </button>
      <div
        id={id}
        className="menu"
        popover="auto"
        role="menu"
        aria-label={label}
        onBeforeToggle={(event) => prepare(event.currentTarget)}
        onToggle={(event) => event.newState === 'open' && enabledItems(event.currentTarget)[0]?.focus()}
        onClick={(event) => event.currentTarget.hidePopover()}
        onKeyDown={moveFocus}
      >
        {wasOpened && children}
      </div>
    </>
  );
}

function enabledItems(list: HTMLElement): HTMLElement[] {
  return [...list.querySelectorAll<HTMLElement>('button:enabled')];
}

export function MenuItem({ label, hint, onChoose }: { label: string; hint?: string; onChoose(): void }) {
  return (
    <button type="button" role="menuitem" onClick={onChoose}>
      <span>{label}</span>
      {hint && <small>{hint}</small>}
    </button>
  );
}
