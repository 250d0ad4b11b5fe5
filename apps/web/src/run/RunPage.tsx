import { greatest } from 'd3-array';
import { Suspense, useMemo, useState } from 'react';
import { Heading } from '../app/Heading.tsx';
import { CompareMenu } from '../compare/CompareMenu.tsx';
import { Drawer } from '../details/Drawer.tsx';
import { Player } from '../player/Player.tsx';
import { buildScene, hostName } from '../scene/scene.ts';
import { type Run, useRun } from '../state/run.ts';
import { Boundary } from '../ui/Boundary.tsx';
import { Choice } from '../ui/Choice.tsx';
import { VIEWS } from '../views/registry.ts';
import { shownView } from '../views/shown.ts';
import { ToolShelf } from '../views/ViewTools.tsx';
import { describeRun } from './describe.ts';
import { FocusPickers, RunPickers } from './RunPickers.tsx';
import { Verdict } from './Verdict.tsx';
import './run.css';

export function RunPage() {
  const run = useRun((state) => state.run);
  const busy = useRun((state) => state.busy);
  return (
    <div className="page run-page" aria-busy={busy}>
      <Heading summary={run ? describeRun(run) : ''}>
        <RunPickers />
        {run && <FocusPickers trace={run.trace} />}
        <CompareMenu />
      </Heading>
      {run ? <RunViews run={run} /> : busy && <p className="placeholder">Running the handshake…</p>}
    </div>
  );
}

/** The verdict, the views, the details and the player, for any traced run. */
export function RunViews({ run }: { run: Run }) {
  const { trace } = run;
  const focus = useRun((state) => state.focus);
  const viewId = shownView.use();
  const [shelf, setShelf] = useState<HTMLElement | null>(null);
  const views = useMemo(() => VIEWS.filter((view) => view.shownFor(run)), [run]);
  const view = views.find(({ id }) => id === viewId) ?? views[0];
  const client = view?.allDevices ? null : focus.client;
  const scene = useMemo(
    () => buildScene(trace, { client, connection: focus.connection }),
    [trace, client, focus.connection],
  );

  const chosen = scene.connections.filter((connection) => (focus.client ?? connection.client) === connection.client);
  const slowest = greatest(chosen, ({ start, end }) => end - start);
  const who =
    slowest && `${hostName(trace, slowest.host)}${slowest.connection > 0 ? `, connection ${slowest.connection}` : ''}`;

  if (!view) return null;
  return (
    <>
      {slowest && (
        <Verdict connection={slowest} who={chosen.length > 1 ? `Slowest of ${chosen.length} (${who})` : ''} />
      )}
      <section className="stage" aria-label="Views of the run">
        <div className="stage-bar">
          <Choice label="View" look="tabs" options={views} value={view.id} onChange={shownView.set} />
          {trace.truncated && <span className="muted">The trace stops at its limit; the run went on.</span>}
          <span className="spacer" />
          <div className="tool-shelf" ref={setShelf} />
        </div>
        <div className="stage-body">
          <div className="view">
            <Boundary resetOn={scene} key={view.id}>
              <Suspense fallback={<div aria-busy="true" />}>
                <ToolShelf value={shelf}>
                  <view.Component run={run} scene={scene} />
                </ToolShelf>
              </Suspense>
            </Boundary>
          </div>
          <Drawer run={run} origin={scene.start} />
        </div>
        {view.timed && <Player run={run} scene={scene} />}
      </section>
    </>
  );
}
