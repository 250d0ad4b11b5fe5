import './app/theme.css';
import './ui/controls.css';
import './figure/figure.css';
import { StrictMode } from 'react';
import { createRoot } from 'react-dom/client';
import { App } from './app/App.tsx';
import { workOffline } from './offline/register.ts';
import { keepWork, resumeWork } from './sharing/autosave.ts';
import { onUndoKey } from './sharing/history.ts';
import { openLink } from './sharing/openLink.ts';
import { keepPersonalValues } from './sharing/personal.ts';
import { firstResultShown, followWorkspace, warmEngine } from './state/run.ts';

// No await at the top level: chunks that load later import this one, and would wait for it.
async function start(root: HTMLElement): Promise<void> {
  keepPersonalValues();
  resumeWork();
  keepWork();
  addEventListener('keydown', onUndoKey);
  addEventListener('hashchange', openLink);
  await openLink();
  followWorkspace();
  createRoot(root).render(
    <StrictMode>
      <App />
    </StrictMode>,
  );

  // The large downloads wait, so that they take no bandwidth from the first diagram.
  await firstResultShown();
  await warmEngine();
  workOffline();
}

const root = document.getElementById('root');
if (root) void start(root);
