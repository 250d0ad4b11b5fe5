import { create } from 'zustand';

/** What the details drawer shows: an index into the trace's list of that kind. */
export interface Selection {
  kind: 'packet' | 'computing' | 'frame' | 'note';
  index: number;
  /** In a packet or frame, the chosen field: a path such as `ClientHello/key_share`, or just `key_share`. */
  field?: string;
}

export const useSelection = create<{ selection: Selection | null }>(() => ({ selection: null }));

export function select(selection: Selection | null): void {
  useSelection.setState({ selection });
}

/** Props that make a mark in a figure open its details. From the keyboard, stepping and Enter do the same. */
export function selectable(selection: Selection) {
  return { className: 'selectable', onClick: () => select(selection) };
}
