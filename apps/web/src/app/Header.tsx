import { groups } from 'd3-array';
import { useState } from 'react';
import { type Example, introductionOf, listExamples, OPENING_EXAMPLE } from '../state/examples.ts';
import { openScenario, showPage, useWorkspace } from '../state/workspace.ts';
import { Choice } from '../ui/Choice.tsx';
import { IconButton } from '../ui/Icon.tsx';
import { Menu, MenuItem } from '../ui/Menu.tsx';
import { Downloads } from './Downloads.tsx';
import { openScenarioFile, saveScenario } from './files.ts';
import { KeysButton } from './Keys.tsx';
import logo from './logo.svg';
import { PAGES } from './pages.ts';

export function Header({ showsPanel, togglePanel }: { showsPanel: boolean; togglePanel(): void }) {
  const page = useWorkspace((workspace) => workspace.page);
  return (
    <header className="header">
      <div className="brand">
        <img src={logo} alt="" width={24} height={24} />
        <h1>Handshake Lab</h1>
        <span className="spacer" />
        <IconButton
          className="quiet"
          icon="panel"
          label={showsPanel ? 'Hide the settings' : 'Show the settings'}
          onClick={togglePanel}
        />
      </div>
      <Choice label="Page" options={PAGES} value={page} onChange={showPage} />
      <span className="spacer" />
      <Menu label="Examples">
        <Examples />
      </Menu>
      <button type="button" onClick={openScenarioFile}>
        Open…
      </button>
      <button type="button" onClick={saveScenario}>
        Save
      </button>
      <Downloads />
      <IconButton className="quiet" icon="theme" label="Switch between light and dark" onClick={toggleTheme} />
      <KeysButton />
    </header>
  );
}

function Examples() {
  const [examples] = useState(listExamples);
  const rank = ({ path, group }: Example) => (path === OPENING_EXAMPLE ? 0 : group === 'examples' ? 1 : 2);
  const ordered = examples.toSorted((a, b) => rank(a) - rank(b));
  return groups(ordered, ({ group }) => group).map(([group, members]) => (
    <fieldset key={group}>
      <legend>{group.replaceAll('/', ' · ')}</legend>
      {members.map(({ path, name, text }) => (
        <MenuItem key={path} label={name} hint={introductionOf(text)} onChoose={() => openScenario(text)} />
      ))}
    </fieldset>
  ));
}

function toggleTheme(): void {
  const { style } = document.documentElement;
  const isDark = style.colorScheme ? style.colorScheme === 'dark' : matchMedia('(prefers-color-scheme: dark)').matches;
  style.colorScheme = isDark ? 'light' : 'dark';
}
