import { useState } from 'react';
import { RunPage } from '../run/RunPage.tsx';
import { Panel } from '../settings/Panel.tsx';
import { useWorkspace } from '../state/workspace.ts';
import { SweepPage } from '../sweep/SweepPage.tsx';
import { Boundary } from '../ui/Boundary.tsx';
import { useKeys } from '../ui/useKeys.ts';
import { Header } from './Header.tsx';
import './app.css';

const PAGES = { run: RunPage, sweep: SweepPage };

export function App() {
  const page = useWorkspace((workspace) => workspace.page);
  const scenario = useWorkspace((workspace) => workspace.scenario);
  const [showsPanel, setShowsPanel] = useState(() => innerWidth >= 900);
  const togglePanel = () => setShowsPanel(!showsPanel);
  useKeys({ s: togglePanel });
  const Page = PAGES[page];
  return (
    <div className="app">
      <Header showsPanel={showsPanel} togglePanel={togglePanel} />
      {showsPanel && <Panel />}
      <main>
        <Boundary resetOn={scenario} key={page}>
          <Page />
        </Boundary>
      </main>
    </div>
  );
}
