import { rowsOf } from '@handshake-lab/results';
import { catalogue } from '@handshake-lab/scenario';
import { Notice } from '../app/Heading.tsx';
import { variantLabel } from '../run/describe.ts';
import { type Run, useRun } from '../state/run.ts';
import { formatResult, plural } from '../ui/format.ts';
import { termOf } from '../ui/terms.ts';
import type { LoopResult } from './loop.ts';
import { BasisTag, Table } from './parts.tsx';

const FIGURES = [
  { heading: 'Handshake', column: 'handshake_s', unit: 's' },
  { heading: 'Computing', column: 'cpu_s', unit: 's' },
  { heading: 'Size', column: 'handshake_bytes', unit: 'B' },
];
const HEADINGS = ['Device', 'Outcome', ...FIGURES.map(({ heading }) => heading), 'Keys'];

/** Each board above the prediction for the device whose place it took, in the connection that is shown. */
export function LoopTable({ result: { withBoards, predicted, boards } }: { result: LoopResult }) {
  const connection = useRun(({ focus }) => focus.connection ?? 0);
  const cells = (run: Run, device: number) => {
    const row = rowsOf(run.result).find((each) => each.client === device && each.connection === connection);
    return (
      <>
        <td className={row?.outcome === 'ok' ? '' : 'failure'}>
          {row && termOf(catalogue.outcomes, row.outcome).label}
        </td>
        {FIGURES.map(({ column, unit }) => (
          <td key={column}>{formatResult(row?.values[column] ?? Number.NaN, unit)}</td>
        ))}
      </>
    );
  };
  return (
    <>
      <Table name="Board and prediction" headings={HEADINGS}>
        {boards.flatMap(({ name, device, basis, keysAgree, keysCompared }) => [
          <tr key={name}>
            <th scope="row">
              <b>{name}</b> {basis && <BasisTag basis={basis} />}
            </th>
            {cells(withBoards, device)}
            <td className={keysAgree ? 'good' : 'failure'}>
              {keysAgree
                ? `${plural(keysCompared, 'secret')}, same on both sides`
                : keysCompared
                  ? 'Different'
                  : 'None'}
            </td>
          </tr>,
          <tr key={`${name} predicted`} className="muted predicted">
            <th scope="row">Predicted for {variantLabel(predicted, 'device')}</th>
            {cells(predicted, device)}
            <td />
          </tr>,
        ])}
      </Table>
      {boards
        .filter(({ problem }) => problem)
        .map(({ name, problem }) => (
          <Notice key={name} tone="bad">
            {name} left the run. {problem} What had finished by then is kept.
          </Notice>
        ))}
    </>
  );
}
