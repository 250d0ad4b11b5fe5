import type { Locator } from '@playwright/test';

const MOST_STOPS = 400;

/** Goes through `scope` with Tab. Gives what takes a click but is never reached, and what hides its focus. */
export async function keyboardFaults(scope: Locator): Promise<string[]> {
  const walk = await scope.evaluateHandle(watchFocus);
  let hasEnded = false;
  for (let stop = 0; stop < MOST_STOPS && !hasEnded; stop++) {
    await scope.page().keyboard.press('Tab');
    hasEnded = await walk.evaluate((walk) => walk.note());
  }
  return [...(hasEnded ? [] : ['Tab never comes to the end']), ...(await walk.evaluate((walk) => walk.finish()))];
}

/** Runs in the page. */
function watchFocus(scope: Element) {
  const CONTROLS = 'button, select, input, textarea, summary, a[href], [role=button], [role=switch], [role=treeitem]';
  /** Tab stops once in each of these, and the arrows move within it. */
  const GROUPS = '[role=radiogroup], [role=tree], [role=grid], [role=listbox], [role=menu]';
  /** Marks that have another way in: the player's steps, the table under a chart, the tree of fields. */
  const SHORTCUTS = '.selectable, [data-point], .hex';

  const post = () => Object.assign(document.createElement('span'), { tabIndex: 0, style: 'position: fixed' });
  const [start, end] = [post(), post()];
  scope.prepend(start);
  scope.append(end);
  start.focus();

  const reached: Element[] = [];
  const faults = new Set<string>();
  const nameOf = (element: Element) =>
    `<${element.localName}> "${(element.ariaLabel || element.textContent || '').slice(0, 50)}"`;
  const pointsAt = (element: Element | null) => !!element && getComputedStyle(element).cursor === 'pointer';
  const hasRing = (element: Element | null | undefined) =>
    !!element && getComputedStyle(element).outlineStyle !== 'none';

  return {
    /** Whether the focus has come to the end. */
    note(): boolean {
      const focused = document.activeElement;
      if (!focused || focused === end) return true;
      reached.push(focused);
      const active = document.getElementById(focused.getAttribute('aria-activedescendant') ?? '');
      const wearers = [focused, focused.parentElement, focused.nextElementSibling, active];
      const hasCaret = focused instanceof HTMLElement && focused.isContentEditable;
      if (!hasCaret && !wearers.some(hasRing)) faults.add(`${nameOf(focused)} does not show its focus`);
      return false;
    },
    finish(): string[] {
      start.remove();
      end.remove();
      for (const element of scope.querySelectorAll('*')) {
        const takesClicks = element.matches(CONTROLS) || (pointsAt(element) && !pointsAt(element.parentElement));
        if (!takesClicks || !element.checkVisibility() || element.closest(`:disabled, ${SHORTCUTS}`)) continue;
        const group = element.closest(GROUPS) ?? element;
        if (!reached.some((stop) => group.contains(stop)))
          faults.add(`${nameOf(element)} is out of the keyboard’s reach`);
      }
      return [...faults];
    },
  };
}
