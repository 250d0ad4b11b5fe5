import { useState } from 'react';
import { Notice } from '../app/Heading.tsx';
import { titleOf } from '../run/describe.ts';
import { RunViews } from '../run/RunPage.tsx';
import { FocusPickers } from '../run/RunPickers.tsx';
import { select } from '../state/selection.ts';
import { notify, useWorkspace } from '../state/workspace.ts';
import { Choice } from '../ui/Choice.tsx';
import { download, fileStem } from '../ui/files.ts';
import { Menu, MenuItem } from '../ui/Menu.tsx';
import { isReady, nameOf, useBenches } from './benches.ts';
import { HANDSHAKES, type Handshake, runHandshake } from './handshakes.ts';
import { LoopTable } from './LoopTable.tsx';
import { type LoopResult, loopCsv, runWithBoards, useLoop } from './loop.ts';
import { Action, CsvItems, Progress } from './parts.tsx';

export function LoopStep() {
  const { result, controller, problem } = useLoop();
  const scenario = useWorkspace((workspace) => workspace.scenario);
  const busy = !!controller;
  const isStale = !!result && result.withBoards.scenario.text !== scenario.text;
  return (
    <>
      <div className="row wrap">
        {Object.keys(HANDSHAKES).map((name) => (
          <Action key={name} label={name} busy={busy} run={() => runHandshake(name as Handshake)} />
        ))}
        <span className="spacer" />
        <Action label="Run this scenario" primary={isStale} busy={busy} run={runWithBoards} />
      </div>
      <Participants />
      {controller && <Progress label="Running the handshake" stop={() => controller.abort()} />}
      {problem && <Notice tone="bad">{problem}</Notice>}
      {isStale && !busy && !problem && <Notice tone="warning">The scenario has changed since this run.</Notice>}
      {result ? (
        <Result result={result} />
      ) : (
        <p className="placeholder">
          Choose a handshake, or run the scenario in the settings. The board’s computing advances the simulated clock;
          the cable’s time does not.
        </p>
      )}
    </>
  );
}

function Participants() {
  const ready = useBenches((state) => state.benches).filter(isReady);
  const idle = useLoop((state) => state.idle);
  if (ready.length === 0) return <Notice tone="warning">No board is ready. See to one under Set up.</Notice>;
  if (ready.length === 1 && !ready.some(({ id }) => idle.includes(id))) return null;
  const toggle = (id: number) =>
    useLoop.setState({ idle: idle.includes(id) ? idle.filter((other) => other !== id) : [...idle, id] });
  return (
    <fieldset className="row wrap participants" aria-label="Boards that take part">
      {ready.map((bench) => (
        <label key={bench.id} className="check">
          <input type="checkbox" checked={!idle.includes(bench.id)} onChange={() => toggle(bench.id)} />
          {nameOf(bench)}
        </label>
      ))}
    </fieldset>
  );
}

function Result({ result }: { result: LoopResult }) {
  const [shown, setShown] = useState<'withBoards' | 'predicted'>('withBoards');
  const run = result[shown];
  const title = titleOf(run.scenario);
  const options = [
    { id: 'withBoards', label: result.boards.length > 1 ? 'With the boards' : 'With the board' },
    { id: 'predicted', label: 'Predicted' },
  ] as const;
  const show = (id: typeof shown) => {
    select(null);
    setShown(id);
  };
  async function saveCapture() {
    const { pcapng } = await import('@handshake-lab/capture');
    download(`${fileStem(title)}.pcapng`, 'application/octet-stream', pcapng(run.trace));
  }
  return (
    <>
      <section className="card" aria-label="Board and prediction">
        <div className="row wrap">
          <h3>{title}</h3>
          <span className="spacer" />
          <FocusPickers trace={run.trace} />
          <Choice label="Run shown" options={[...options]} value={shown} onChange={show} />
          <Menu label="Export">
            <CsvItems name={title} hint="The rows of both runs" csv={(dialect) => loopCsv(result, dialect)} />
            <MenuItem
              label="Capture (pcapng)"
              hint="The run that is shown, with its keys"
              onChoose={() => saveCapture().catch(notify)}
            />
          </Menu>
        </div>
        <LoopTable result={result} />
      </section>
      <RunViews run={run} />
    </>
  );
}
