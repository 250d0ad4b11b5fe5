import type { Page } from '@playwright/test';

export const AGREED = /[1-9]\d*, same on both sides/;

export const card = (page: Page, id = 1) => page.getByRole('region', { name: `Board ${id}`, exact: true });
export const boardRow = (page: Page, id = 1) => page.getByRole('row', { name: `Board ${id}:` });
