// What Weft writes into the page. Graphs, schedules, verdicts, simulations and explorations are as
// their own commands print them in JSON.

/** A character for each byte; see decode(). */
type Bytes = string;

interface Place {
  file?: string;
  line?: number;
}

interface Findings {
  weft: string;
  arguments: string[];
  inputs: { path: string; operations: number; rewritten: number }[];
  sources: { path: string; text: Bytes }[];
  messages: Message[];
  /** Null if the rewrite could not be written; a message says why. */
  changes: Change[] | null;
  images: ImageRegion[];
  tasks: TaskGraph[];
  networks: Network[];
  exploration?: Exploration;
}

interface Message extends Place {
  severity: "note" | "remark" | "warning";
  fate?: "rewritten" | "left";
  text: Bytes;
  notes: Message[];
}

interface Change {
  path: string;
  generated: boolean;
  hunks: Hunk[];
}

interface Hunk {
  /** The number of its first line on each side. */
  before: number;
  after: number;
  signs: string;
  text: Bytes;
}

interface ImageRegion extends Place {
  name: string;
  function: string;
  before: Sketch;
  after: Sketch;
}

interface Sketch {
  operations: number;
  stages: number;
  nodes: Operation[];
}

interface Operation extends Place {
  id: number;
  operator: string;
  image: string;
  parameters: string;
  inputs: number[];
  measures: number[];
  stage: number;
  in_loop: boolean;
}

interface TaskGraph extends Place {
  name: string;
  is_bare: boolean;
  why_serial?: string;
  guesses?: string;
  tasks: (Place & { name: string; cpu: number; split: boolean; gpus?: number })[];
  edges: { from: string; to: string; variables: string[] }[];
  schedule?: Schedule;
}

interface Schedule {
  cores: number;
  gpus: number;
  makespan: number;
  lower_bound: number;
  optimal: boolean;
  tasks: { name: string; on: string; start: number; finish: number }[];
}

interface Network extends Place {
  name: string;
  origin: "network" | "pipeline" | "agents";
  /** In place of the processes and channels. */
  why_unknown?: string;
  processes?: (Place & { name: string; kind: string })[];
  channels?: Channel[];
  check: Check;
  placement?: Placement;
  simulation?: Simulation;
  why_no_prediction?: Reason;
}

interface Channel extends Place {
  name: string;
  from: number | null;
  to: number | null;
  capacity: number | null;
  primed: number;
}

interface Reason extends Place {
  text: string;
}

interface Check {
  verdict: "proved" | "deadlock" | "unknown";
  reason?: Reason;
  channels: { name: string; capacity: number | null; smallest: number | null }[];
  exact: boolean;
  cycle: Transfer[];
  trace: Transfer[];
}

interface Transfer extends Place {
  process: string;
  action: "read" | "write" | "end";
  channel: string;
  bytes: number;
}

interface Placement {
  platform: string;
  is_this_machine: boolean;
  fits: boolean;
  misfits: string[];
  warnings: string[];
  memories: { name: string; used: number; size: number | null }[];
  processes: { name: string; domain: string; core: number }[];
}

type Interval = [low: number, high: number];

interface Simulation {
  platform: string;
  is_estimate: boolean;
  /** Why it is one, and what else was assumed. */
  caveats: string[];
  notes: string[];
  runs: number;
  seconds: number;
  interval: Interval;
  deadline?: { seconds: number; probability: number; interval: Interval };
  energy?: { chip_joules: number; used_joules: number };
  bottleneck: { kind: string; name: string; text: string };
  cores: { name: string; load: number }[];
  processes: { name: string; busy: number }[];
  fifos: Fifo[];
  timeline: {
    seconds: number;
    lanes: { name: string; spans: Burst[] }[];
  };
}

interface Burst {
  process: number;
  start: number;
  end: number;
}

interface Fifo {
  name: string;
  capacity: number;
  bytes: number;
  mean_fill: number;
  peak_fill: number;
  writer_waits: number;
  fill: number[];
}

type Settings = Record<string, string | number>;

interface Exploration {
  platform: string;
  /** How many designs there are, and how many of them were tried. */
  space: number;
  tried: number;
  caveats: string[];
  notes: string[];
  /** It builds the chosen design. */
  command?: string[];
  points: Design[];
  rejected: { settings: Settings; reason: string }[];
}

interface Design {
  settings: Settings;
  seconds: number;
  bytes: number;
  joules?: number;
  on_front: boolean;
  is_chosen: boolean;
  is_proved: boolean;
}
