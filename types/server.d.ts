// What the server sends to the scripts. Each group names the Python that defines and explains it.
// A part is optional where the server can leave it out.

/** Values by their fields' names. Only a field's own control knows the type of its value. */
type Values = Record<string, unknown>;

// core/forms/prompts.py

type Place = "now" | "start" | "play" | "thread" | "menu" | "card" | "aside";
type MenuSection = "corrections" | "game" | "running" | "safety" | "you" | "cast" | "seats" | "table";
type FieldKind =
  | "line"
  | "text"
  | "number"
  | "slider"
  | "faces"
  | "flag"
  | "choice"
  | "choices"
  | "group"
  | "list"
  | "sheets"
  | "sheet"
  | "cast"
  | "picture"
  | "file";
type OptionValue = string | number;
/** The values that each of some fields must have one of. */
type Conditions = Record<string, unknown[]>;

interface FieldOption {
  value: OptionValue;
  label: string;
  note?: string;
  when?: Conditions;
  extra?: boolean;
  sets?: Values;
  preset?: Conditions;
}

interface Field {
  name: string;
  label: string;
  kind: FieldKind;
  required?: boolean;
  value?: unknown;
  hint?: string;
  least?: number;
  most?: number;
  count?: number;
  options?: FieldOption[];
  fields?: Field[];
  extra?: boolean;
  among?: string;
  ordered?: boolean;
  unless?: string;
  otherwise?: string[];
  bundles?: Record<string, string[]>;
  step?: string;
  keeps_stale_choice?: boolean;
}

/** A move on offer. One that a script makes up for a form of its own has no `move` or `place`. */
interface Prompt {
  move?: string;
  label: string;
  place?: Place;
  fields?: Field[];
  given?: Values;
  about?: string;
  quote?: string;
  note?: string;
  blocked?: string;
  caution?: string;
  thread?: string;
  lead?: string;
  previewed?: boolean;
  setting?: boolean;
  waiting?: boolean;
  default?: boolean;
  fallback?: string;
  section?: MenuSection;
  /** True while most of its options are left out, because its form is not open. */
  cut?: boolean;
}

interface Preview {
  lines?: string[];
  note?: string;
  notes?: Record<string, string>;
  faults?: Record<string, string[]>;
  most?: Record<string, number>;
  refusal?: string;
  cautions?: string[];
  options?: Record<string, FieldOption[]>;
  warnings?: string[];
  drafts?: Record<string, string>;
}

// web/live/screen.py and web/live/story.py

interface StoryLine {
  position: number;
  thread: string;
  html: string;
}

interface StoryPage {
  start: number;
  lines: StoryLine[];
}

interface PrivateThread {
  hearers: string;
  to: string[];
  latest: number;
  own: boolean;
}

interface Status {
  /** The digest of the scripts that go with the server. */
  scripts: string;
  name: string;
  role: string;
  your_move: boolean;
  threads: PrivateThread[];
  paused: boolean;
  notices_stopped: boolean;
  invitation_shown: boolean;
  scene_picture: string;
}

/** The parts of a table's page that have changed. With `start`, its lines replace the whole story. */
interface Update extends Partial<StoryPage> {
  position?: number;
  undone?: number[];
  edited?: StoryLine[];
  notebook?: boolean;
  pages_gone?: string[];
  typing?: string[];
  status?: Status;
  top?: string;
  now?: number;
  /** Every prompt's key in order, with null in place of a prompt that has not changed. */
  prompts?: [key: string, prompt: Prompt | null][];
  /** Every card's key in order, with null in place of a card that has not changed. */
  cards?: [key: string, html: string | null][];
  more_cards?: boolean;
}

interface FirstUpdate extends Update {
  last_own: number;
  late_for: number;
}

// web/routes

interface Redirect {
  go: string;
}

/** The way to a new seat, or else the character who has that name and the seat that plays it. */
interface JoinAnswer extends Redirect {
  character?: string;
  seat?: string;
}

interface NotebookPage {
  title: string;
  html: string;
}

interface NoticeChannel {
  service: string;
  trouble: string;
}

interface PushOffer {
  key: string;
  why_not: string;
  is_on: boolean;
}

interface NoticeSettings {
  push: PushOffer;
  accepts: string;
  seat: NoticeChannel | null;
  table: NoticeChannel | null;
}

// files/sheet_files.py and files/headings.py

interface Sheet extends Values {
  name: string;
}

interface SheetReading {
  problems: string[];
  sheets?: Sheet[];
  notes?: string[];
  hidden?: string[];
  tabs?: Record<string, boolean>;
  columns?: Record<string, string>;
  meanings?: string[];
  encoding?: string;
  encodings?: Record<string, string>;
}

interface SheetChoices {
  tabs?: string[];
  columns?: Record<string, string>;
  encoding?: string;
}

// lab/answers.py, lab/page and web/lab

interface Study {
  question: string;
  summary: string;
  game: string;
  heading: string;
  slow: boolean;
  alone: boolean;
  fields: Field[];
  comparing: Field[];
  rules: Field[];
  named: Record<string, Values>;
}

interface Question extends Values {
  study?: string;
  values?: Values;
  rule_sets?: Values[];
  names?: string[];
  view?: string;
  rulebook?: string;
  ticket?: string;
}

interface Chart {
  title: string;
  svg: string;
  csv: string;
  table: string[][];
}

interface LabAnswer {
  problems: string[];
  labels?: string[];
  findings?: [label: string, text: string][];
  figures?: Record<string, string[]>;
  exhibits?: [title: string, head: string[], rows: string[][]][];
  notes?: string[];
  pictures?: Chart[];
  has_views?: boolean;
  csv?: string;
  rule_sets?: Record<string, Values>;
  ticket?: string;
}

/** One line of a search's response. The last has the answer. */
interface SearchProgress {
  share?: number;
  doing?: string;
  answer?: LabAnswer;
}

interface SavedRules {
  game: string;
  name: string;
  rules: Values;
}

interface SavedRulebook {
  version?: number;
  title: string;
  text: string;
}

interface RulebookReview {
  problems: [line: number, cause: string][];
  warnings?: [line: number, cause: string][];
  names?: string[];
  title?: string;
  fields?: Field[];
  sheet?: Values;
  worked_out?: [name: string, value: string][];
  objections?: string[];
  odds?: LabAnswer;
}
