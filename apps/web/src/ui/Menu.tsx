import { Fragment, type KeyboardEvent, type ReactNode, useId, useRef, useState } from 'react';
import { flushSync } from 'react-dom';
import { Icon, IconButton, type IconName } from './Icon.tsx';

interface MenuProps {
  label: string;
  /** Stands in place of the label. */
  icon?: IconName;
  children: ReactNode;
}

/** A button that opens a list of actions. The browser's popover closes it on Escape and on a click elsewhere. */
export function Menu({ label, icon, children }: MenuProps) {
  const id = useId();
  const button = useRef<HTMLButtonElement>(null);
  // Its items are made anew each time that it opens.
  const [openings, setOpenings] = useState(0);

  function prepare(list: HTMLElement) {
    flushSync(() => setOpenings(openings + 1));
    const anchor = button.current?.getBoundingClientRect();
    if (!anchor) return;
    const onLeft = anchor.left < innerWidth / 2;
    list.style.top = `${anchor.bottom + 4}px`;
    const inset = `min(${onLeft ? anchor.left : innerWidth - anchor.right}px, 100vw - var(--widest) - 8px)`;
    list.style.left = onLeft ? inset : 'auto';
    list.style.right = onLeft ? 'auto' : inset;
    list.style.maxHeight = `calc(100dvh - ${anchor.bottom + 12}px)`;
  }

  function moveFocus(event: KeyboardEvent<HTMLElement>) {
    const direction = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (!direction) return;
    event.preventDefault();
    const items = enabledItems(event.currentTarget);
    items.at((items.indexOf(event.target as HTMLElement) + direction) % items.length)?.focus();
  }

  const opens = { ref: button, popoverTarget: id, 'aria-haspopup': 'menu' } as const;
  return (
    <>
      {icon ? (
        <IconButton className="quiet" icon={icon} label={label} {...opens} />
      ) : (
        <button type="button" {...opens}>
          {label} <Icon name="down" />
        </button>
      )}
      <div
        id={id}
        className="menu"
        popover="auto"
        role="menu"
        aria-label={label}
        onBeforeToggle={(event) => event.newState === 'open' && prepare(event.currentTarget)}
        onToggle={(event) => event.newState === 'open' && enabledItems(event.currentTarget)[0]?.focus()}
        onClick={(event) => event.currentTarget.hidePopover()}
        onKeyDown={moveFocus}
      >
        {openings > 0 && <Fragment key={openings}>{children}</Fragment>}
      </div>
    </>
  );
}

function enabledItems(list: HTMLElement): HTMLElement[] {
  return [...list.querySelectorAll<HTMLElement>('button:enabled')];
}

export function MenuItem({ label, hint, onChoose }: { label: string; hint?: string; onChoose?(): void }) {
  return (
    <button type="button" role="menuitem" aria-disabled={!onChoose} onClick={onChoose}>
      <span>{label}</span>
      {hint && <small>{hint}</small>}
    </button>
  );
}
