// The types of the elements that scripts build and look up, so that no lookup needs a cast.

/** The elements of our templates that scripts use as more than an HTMLElement. */
interface ElementsById {
  backup: HTMLInputElement;
  devices: HTMLDialogElement;
  "find-action": HTMLInputElement;
  add: HTMLSelectElement;
  example: HTMLSelectElement;
  file: HTMLInputElement;
  find: HTMLInputElement;
  "find-page": HTMLInputElement;
  menu: HTMLDialogElement;
  "scene-picture": HTMLImageElement;
  sheet: HTMLDialogElement;
  note: HTMLInputElement;
  text: HTMLTextAreaElement;
  top: HTMLDetailsElement;
}

/** The elements that these tags and classes select. */
interface ElementsBySelector extends HTMLElementTagNameMap {
  ".folder": HTMLDetailsElement;
  ".recap": HTMLDetailsElement;
  ".when": HTMLAnchorElement;
}

type Lookup<Elements, Key> = Key extends keyof Elements ? Elements[Key] : HTMLElement;

/** The element that a selector finds, going by the last tag or class of each alternative. */
type Selected<Selector> = Selector extends `${infer First}, ${infer Rest}`
  ? Selected<First> | Selected<Rest>
  : Selector extends `${string} ${infer Descendant}`
    ? Selected<Descendant>
    : Lookup<ElementsBySelector, Selector extends `${infer Tag}[${string}` ? Tag : Selector>;

interface ParentNode {
  querySelector<Selector extends string>(selector: Selector): Selected<Selector> | null;
  querySelectorAll<Selector extends string>(selector: Selector): NodeListOf<Selected<Selector>>;
}

interface Element {
  closest<Selector extends string>(selector: Selector): Selected<Selector> | null;
}

/** The properties and attributes that `el` can give an element. The browser turns numbers into text. */
type Properties<Built> = {
  [Name in Exclude<keyof Built, "form">]?: Built[Name] extends string ? Built[Name] | number : Built[Name];
} & { form?: string; [attribute: `${string}-${string}`]: string | number };

/** A child for `el`, which leaves out false and empty ones. */
type Child = Node | string | false | null;

interface NotificationOptions {
  renotify?: boolean;
}
