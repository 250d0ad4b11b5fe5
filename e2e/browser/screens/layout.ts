/** Runs in the page. The texts and controls that cover one another or are cut off, whether or not scrolled to. */
export function layoutFaults(scope: Element): string[] {
  type Box = Pick<DOMRect, 'left' | 'right' | 'top' | 'bottom'>;
  const CONTROLS = 'button, select, input:not([type=radio], [type=range])';
  const faults = new Set<string>();
  const meet = (a: Box, b: Box): Box => ({
    left: Math.max(a.left, b.left),
    right: Math.min(a.right, b.right),
    top: Math.max(a.top, b.top),
    bottom: Math.min(a.bottom, b.bottom),
  });
  const nameOf = (node: Node) => `"${(node.textContent || (node as Element).ariaLabel || '').trim().slice(0, 50)}"`;
  const isSeen = (element: Element) =>
    element.checkVisibility({ opacityProperty: true, visibilityProperty: true }) && !element.closest('.unseen');
  /** An ellipsis is fair where pointing at it gives the rest. */
  const hasTooltip = (element: Element) => !!element.closest('[title]');

  /** Follows a box out through all that clips it. `pane` is the nearest thing that scrolls or floats. */
  function place(node: Node, owner: Element, whole: Box) {
    let [box, shown] = [whole, whole];
    let pane: Element | undefined;
    let floats = false;
    for (let outer: Element | null = owner; outer; outer = outer.parentElement) {
      const { overflowX, overflowY, position, textOverflow } = getComputedStyle(outer);
      if (position === 'sticky') [pane, floats] = [pane ?? outer, true];
      if (outer === node || (overflowX === 'visible' && overflowY === 'visible')) continue;
      const frame = outer.getBoundingClientRect();
      shown = meet(shown, frame);
      if (/auto|scroll/.test(overflowX + overflowY)) pane ??= outer;
      if (outer.matches(':modal, :popover-open')) break;
      if (pane) continue;
      const across = Math.max(frame.left - box.left, box.right - frame.right) > 1;
      // A figure that scrolls draws only the stretch that is in sight.
      const down = Math.max(frame.top - box.top, box.bottom - frame.bottom) > 3 && !outer.closest('.scroller');
      if ((across && !(textOverflow === 'ellipsis' && hasTooltip(owner))) || down)
        faults.add(`${nameOf(node)} is cut off`);
      box = shown;
    }
    return { node, box, shown, pane, floats };
  }

  const items: ReturnType<typeof place>[] = [];
  const walker = document.createTreeWalker(scope, NodeFilter.SHOW_TEXT);
  const range = document.createRange();
  while (walker.nextNode()) {
    const node = walker.currentNode;
    const owner = node.parentElement;
    if (!owner || !node.textContent?.trim() || !isSeen(owner) || owner.matches('details:not([open])')) continue;
    range.selectNode(node);
    for (const box of range.getClientRects()) items.push(place(node, owner, box));
  }

  const pen = new OffscreenCanvas(1, 1).getContext('2d');
  for (const control of [...scope.querySelectorAll<HTMLElement>(CONTROLS)].filter(isSeen)) {
    items.push(place(control, control, control.getBoundingClientRect()));
    if (!(control instanceof HTMLSelectElement) || !pen || hasTooltip(control)) continue;
    const { font, paddingLeft, paddingRight } = getComputedStyle(control);
    const ARROW = 16;
    const room = control.clientWidth - Number.parseFloat(paddingLeft) - Number.parseFloat(paddingRight) - ARROW;
    const label = control.selectedOptions[0]?.label ?? '';
    pen.font = font;
    if (pen.measureText(label).width > room + 1) faults.add(`"${label}" is cut off`);
  }

  for (const [index, a] of items.entries()) {
    for (const b of items.slice(0, index)) {
      if (a.pane !== b.pane && (a.floats || b.floats)) continue;
      const { left, right, top, bottom } = a.pane === b.pane ? meet(a.box, b.box) : meet(a.shown, b.shown);
      // A line's box is a little higher than its letters.
      if (right - left <= 1 || bottom - top <= 3 || a.node.contains(b.node)) continue;
      faults.add(`${nameOf(a.node)} covers ${nameOf(b.node)}`);
    }
  }

  for (const pane of document.querySelectorAll('html, main, .form')) {
    if (pane.scrollWidth > pane.clientWidth + 1) faults.add(`<${pane.localName}> is wider than its room`);
  }
  return [...faults];
}
