import { useRef } from 'react';
import { IconButton } from '../ui/Icon.tsx';
import { useKeys } from '../ui/useKeys.ts';

const KEYS: [keys: string[], action: string][] = [
  [['Space'], 'Play or pause'],
  [['←', '→'], 'Step back or forward, a packet at a time'],
  [['Page Up', 'Page Down'], 'Step a flight at a time, as a presenter’s remote does'],
  [['Home', 'End'], 'Go to the start, or show the whole run'],
  [['Enter'], 'Open the details of the current step'],
  [['D'], 'Drop the current packet, or restore it'],
  [['Esc'], 'Close the details'],
  [['+', '−'], 'Zoom the time axis'],
  [['S'], 'Hide or show the settings'],
  [['?'], 'Show these keys'],
];

export function KeysButton() {
  const dialog = useRef<HTMLDialogElement>(null);
  const open = () => dialog.current?.showModal();
  useKeys({ '?': open });
  return (
    <>
      <IconButton className="quiet" icon="help" label="Show the keys" onClick={open} />
      <dialog ref={dialog} className="keys" aria-label="Keys">
        <div className="row">
          <h2>Keys</h2>
          <span className="spacer" />
          <IconButton className="quiet" icon="close" label="Close" onClick={() => dialog.current?.close()} />
        </div>
        <dl>
          {KEYS.map(([keys, action]) => (
            <div key={action}>
              <dt>
                {keys.map((key) => (
                  <kbd key={key}>{key}</kbd>
                ))}
              </dt>
              <dd>{action}</dd>
            </div>
          ))}
        </dl>
      </dialog>
    </>
  );
}
