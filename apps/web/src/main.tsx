import './app/theme.css';
import './ui/controls.css';
import './figure/figure.css';
import { StrictMode } from 'react';
import { createRoot } from 'react-dom/client';
import { App } from './app/App.tsx';
import { followWorkspace } from './state/run.ts';

followWorkspace();

const root = document.getElementById('root');
if (root) {
  createRoot(root).render(
    <StrictMode>
      <App />
    </StrictMode>,
  );
}
