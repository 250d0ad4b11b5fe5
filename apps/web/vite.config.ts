import react from '@vitejs/plugin-react';
import { defineConfig } from 'vite';
import { openingRun } from './build/openingRun.ts';
import { serviceWorker } from './build/serviceWorker.ts';

export default defineConfig({
  // The built page runs from any folder of any static host.
  base: './',
  plugins: [react(), openingRun(), serviceWorker()],
  worker: { format: 'es' },
  // These browsers have light-dark(), on which both themes rest.
  build: {
    target: ['chrome123', 'firefox128', 'safari17.5'],
    chunkSizeWarningLimit: 1500,
    // Tracing the opening example is meant to take a while.
    rolldownOptions: { checks: { bundlerTimings: false } },
  },
});
