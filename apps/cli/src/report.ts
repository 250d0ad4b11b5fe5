import { EngineFault, type RunResult } from '@handshake-lab/engine';
import { ALIKE_NOTE, outcomesOf, sameRows } from '@handshake-lab/results';
import { formatMeasure, formatProblem, locate, type Scenario } from '@handshake-lab/scenario';
import { counted, tell } from './terminal.ts';

/** How many different warnings, and how many faults, are printed. */
const MOST_MESSAGES = 20;

export function describeFault({ message, scenarioText }: EngineFault): string {
  return `${message}\nThis is a fault of the program. The scenario that caused it:\n${scenarioText.trimEnd().replace(/^/gm, '    ')}`;
}

/** What `run` says on standard error about the runs that pass. */
export class Report {
  faults = 0;
  private runs = 0;
  private readonly started = performance.now();
  private readonly outcomes = new Map<string, number>();
  private readonly warnings = new Set<string>();
  private previous?: RunResult;
  private alike?: boolean;

  constructor(
    private readonly scenario: Scenario,
    private readonly file: string,
  ) {}

  add(run: RunResult): void {
    this.runs++;
    for (const outcome of outcomesOf(run)) this.outcomes.set(outcome, (this.outcomes.get(outcome) ?? 0) + 1);
    if (this.previous?.point === run.point)
      this.alike = this.alike !== false && !run.fault && sameRows(this.previous, run);
    this.previous = run;
    for (const warning of run.warnings) {
      if (this.warnings.has(warning.message) || this.warnings.size >= MOST_MESSAGES) continue;
      this.warnings.add(warning.message);
      tell(`Warning: ${formatProblem(locate(this.scenario, warning, run.point.index), this.file)}`);
    }
    if (run.fault && ++this.faults <= MOST_MESSAGES) {
      tell(describeFault(new EngineFault(run.fault, this.scenario, run.point.index, run.repeat)));
    }
  }

  finish(): void {
    const connections = [...this.outcomes.values()].reduce((sum, count) => sum + count, 0);
    const outcomes = [...this.outcomes].map(([outcome, count]) => `${count} ${outcome}`).join(', ');
    const time = formatMeasure((performance.now() - this.started) / 1000, 's');
    tell(
      `${counted(this.runs, 'run')} in ${time}, ${counted(connections, 'connection')}${outcomes && `: ${outcomes}`}.`,
    );
    if (this.alike) tell(ALIKE_NOTE);
  }
}
