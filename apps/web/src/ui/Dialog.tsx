import { type ReactNode, useEffect, useRef } from 'react';
import { IconButton } from './Icon.tsx';

/** A modal dialog, open while it is drawn. The browser keeps the focus inside it and closes it on Escape. */
export function Dialog({ title, onClose, children }: { title: string; onClose(): void; children: ReactNode }) {
  const dialog = useRef<HTMLDialogElement>(null);
  useEffect(() => {
    dialog.current?.showModal();
    dialog.current?.querySelector<HTMLElement>('.primary')?.focus();
  }, []);
  return (
    <dialog ref={dialog} className="dialog" aria-label={title} onClose={onClose}>
      <div className="row">
        <h2>{title}</h2>
        <span className="spacer" />
        <IconButton className="quiet" icon="close" label="Close" onClick={() => dialog.current?.close()} />
      </div>
      {children}
    </dialog>
  );
}
