import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    include: ['{apps,packages}/*/src/**/*.test.{ts,tsx}', 'e2e/cli/*.test.ts', 'scripts/**/*.test.js'],
    // Only a hang should fail on time, however busy the machine.
    testTimeout: 180_000,
    hookTimeout: 600_000,
  },
});
