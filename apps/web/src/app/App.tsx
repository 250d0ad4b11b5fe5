import { Suspense, useState } from 'react';
import { Panel } from '../settings/Panel.tsx';
import { useWorkspace } from '../state/workspace.ts';
import { Boundary } from '../ui/Boundary.tsx';
import { useKeys } from '../ui/useKeys.ts';
import { Header } from './Header.tsx';
import { PAGES } from './pages.ts';
import './app.css';

export function App() {
  const page = useWorkspace((workspace) => workspace.page);
  const scenario = useWorkspace((workspace) => workspace.scenario);
  const [showsPanel, setShowsPanel] = useState(() => innerWidth >= 900);
  const togglePanel = () => setShowsPanel(!showsPanel);
  useKeys({ s: togglePanel });
  const shown = PAGES.find(({ id }) => id === page);
  return (
    <div className="app">
      <Header showsPanel={showsPanel} togglePanel={togglePanel} />
      {showsPanel && shown?.hasSettings && <Panel />}
      <main>
        <Boundary resetOn={scenario} key={page}>
          <Suspense>{shown && <shown.Component />}</Suspense>
        </Boundary>
      </main>
    </div>
  );
}
