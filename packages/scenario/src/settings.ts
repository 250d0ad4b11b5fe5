import { catalogue } from '../generated/catalogue.ts';
import { fieldsOf, findVariant, pathOf, selectorPath } from './paths.ts';
import { byPath, choose, valueFrom } from './resolve.ts';
import { sweptAssignments } from './sweep.ts';
import type { Scenario, SectionSettings, Setting } from './types.ts';

/** Every setting of one sweep point with its value, section by section, as a form shows them. */
export function settingsOf(scenario: Scenario, point = 0): SectionSettings[] {
  const base = byPath(scenario.assignments);
  const swept = byPath(sweptAssignments(scenario, point));
  const { variants, preferred } = choose(new Map([...base, ...swept]));

  return catalogue.sections.map((section) => {
    const variant = findVariant(section, variants[section.id]);
    const all = [...fieldsOf(section, variant)].map(([path, field]): Setting => {
      const preference = valueFrom(field, preferred.get(path));
      const fallback = preference === undefined ? field.default : preference;
      const given = valueFrom(field, swept.get(path) ?? base.get(path));
      const unset = preference === undefined ? 'default' : 'preferred';
      const origin = swept.has(path) ? 'sweep' : base.has(path) ? 'scenario' : unset;
      return { path, field, value: given === undefined ? fallback : given, fallback, origin, relevant: true };
    });
    for (const setting of all) {
      const [key, values] = setting.field.when ?? [];
      const sibling = key && all.find(({ path }) => path === pathOf(section, key));
      if (sibling && values) setting.relevant = values.includes(String(sibling.value ?? 'none'));
    }
    const selector = all.find(({ path }) => path === selectorPath(section)) ?? null;
    return { section, variant: variant ?? null, selector, settings: all.filter((setting) => setting !== selector) };
  });
}
