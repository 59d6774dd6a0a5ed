// What the scripts in static/forms expect of each other.

/** The part of a form that shows and holds one field's value. */
interface Control<Value = unknown> {
  element: HTMLElement;
  /** Returns the value. While `drafting`, what is missing is made up. */
  get(drafting?: boolean): Value;
  set(value: Value, formerOptions?: FieldOption[]): void;
  /** Returns a value that can stand in for a blank. */
  sample?(): Value;
  /** Offers only what goes with the values of the fields before it. */
  refresh?(values: Values): void;
  /** Shows what will be written if nothing is typed. */
  suggest?(values: Values): void;
  /** Shows words that are sent only if they are changed. */
  draft?(words: string): void;
  /** Sets the highest number allowed. */
  limit?(most: number): void;
  /** Hides the options that are not chosen. */
  fold?(): void;
  /** Returns what the chosen option gives other fields. */
  impliedValues?(): Values | null;
  /** Returns further values to send beside its own. */
  extraValues?(): Values;
  /** Returns a required part of a list's row that someone has emptied. */
  emptiedPart?(): Part | undefined;
  /** Ends when the value can be sent, or fails with the reason that it cannot. */
  ready?(): Promise<void>;
  /** The fields of a group. */
  nested?: import("../src/stakes/web/static/forms/fields.js").Fields;
  shelf?: { stock(options: FieldOption[]): void };
}

type ControlBuilder = (field: Field, compact: boolean, setting: boolean) => Control;

/** A field with its control, and what has happened to it. */
interface Part {
  field: Field;
  /** The field as JSON, to tell whether an update changes it. */
  json: string;
  control: Control;
  touched?: boolean;
  /** The last value that it took from its card, as JSON. */
  followed?: string;
}

/** A move that was sent and has had no answer. */
interface Unanswered {
  key: string;
  body: Values;
}

/** The requests that a form makes. */
interface FormServer<Answer> {
  send(body: Values, key: string, cautions: string[]): Promise<Answer>;
  preview?(body: Values): Promise<Preview>;
  /** Returns whether the table has the move that was sent with this key. */
  landed?(key: string): Promise<boolean>;
}

interface FormHandlers<Answer> extends FormServer<Answer> {
  /** Follows a success. There is no `answer` if it was lost, and it is `late` if the form had stopped waiting. */
  done?(answer: Answer | undefined, body: Values, late: boolean): unknown;
}
