import { create } from 'zustand';

/** The id of the paper that is shown; empty for the first. */
export const usePaper = create<{ paper: string }>(() => ({ paper: '' }));
