import react from '@vitejs/plugin-react';
import { defineConfig } from 'vite';

export default defineConfig({
  // The built page runs from any folder of any static host.
  base: './',
  plugins: [react()],
  worker: { format: 'es' },
  // These browsers have light-dark(), on which both themes rest.
  build: { target: ['chrome123', 'firefox128', 'safari17.5'], chunkSizeWarningLimit: 1500 },
});
