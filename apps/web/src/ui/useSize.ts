import { useCallback, useState } from 'react';

export interface Size {
  width: number;
  height: number;
}

/** Follows the size of the element that is given the ref; both sides are 0 until it has been laid out. */
export function useSize(): [ref: (element: Element | null) => void, size: Size] {
  const [size, setSize] = useState<Size>({ width: 0, height: 0 });
  const ref = useCallback((element: Element | null) => {
    if (!element) return;
    const observer = new ResizeObserver(() => {
      const { clientWidth: width, clientHeight: height } = element;
      setSize((old) => (old.width === width && old.height === height ? old : { width, height }));
    });
    observer.observe(element);
    return () => observer.disconnect();
  }, []);
  return [ref, size];
}
