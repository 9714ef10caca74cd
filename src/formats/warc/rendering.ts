// What a capture stores beside its responses. Archives are kept for ever: add members, and never change one's meaning.
import { z } from "zod";
import { LocusError } from "../../model/errors.ts";
import { type Limits, limitExceeded } from "../../model/limits.ts";

export const CAPTURE_FORMAT = 1;

const pixels = z.int().min(0).max(1e6);
const rectangle = z.tuple([pixels, pixels, pixels, pixels]).readonly();

const nodeSchema = z.object({
  /** The position of its parent, which comes earlier; -1 for the root. */
  parent: z.int().min(-1),
  /** An element's name, `#text` or `#comment`. */
  name: z.string().min(1),
  /** Left out for HTML. */
  namespace: z.string().optional(),
  attributes: z.array(z.tuple([z.string(), z.string()])).optional(),
  text: z.string().optional(),
  /** The part of it that can be seen. None if it is hidden. */
  box: rectangle.optional(),
  /** A visible element's computed style. `edges` holds a letter of `trbl` for each side with a border or shadow. */
  look: z
    .object({
      display: z.string(),
      fontSize: z.number(),
      bold: z.boolean().optional(),
      background: z.string().optional(),
      edges: z.string().optional(),
      keepsSpace: z.boolean().optional(),
    })
    .optional(),
  /** Attributes that would give the element the state that it had, such as a field's `value`. Null removes one. */
  state: z.record(z.string(), z.string().nullable()).optional(),
  /** Style rules that scripts made, which no text in the page holds. */
  rules: z.string().optional(),
  /** On the root of the page and of each frame, which is a child of its `iframe`. */
  document: z.object({ base: z.string(), doctype: z.string() }).optional(),
  /** On the `template` that stands for an element's shadow root, as its last child. */
  shadow: z.boolean().optional(),
});

const factsSchema = z.object({
  format: z.literal(CAPTURE_FORMAT),
  url: z.string(),
  title: z.string(),
  capturedAt: z.iso.datetime(),
  width: pixels,
  height: pixels,
  responses: z.int(),
  failed: z.int(),
  difference: z.number().min(0).max(1),
  warnings: z.array(z.string()),
});

/** One node of the rendered DOM. A page is a list of them in document order. */
export type RenderedNode = z.output<typeof nodeSchema>;
export type StoredFacts = z.output<typeof factsSchema>;

export const damagedCapture = (fault: string): LocusError =>
  new LocusError("damaged-file", `the capture is damaged: ${fault}; capture the page again`);

function checked<Schema extends z.ZodType>(schema: Schema, given: unknown, what: string): z.output<Schema> {
  const { data, error } = schema.safeParse(given);
  if (error) throw damagedCapture(`in its ${what}, ${error.issues[0].path.join(".")}: ${error.issues[0].message}`);
  return data;
}

export function jsonIn(record: Buffer | undefined, what: string): unknown {
  try {
    return JSON.parse(record?.toString() ?? "");
  } catch {
    throw damagedCapture(`its ${what} is missing or is not JSON`);
  }
}

export function factsFrom(given: unknown): StoredFacts {
  if (Object(given).format > CAPTURE_FORMAT)
    throw new LocusError("unsupported-format", "the capture was made by a newer Locus; read it with one");
  return checked(factsSchema, given, "summary");
}

/** A rendered DOM that has been checked to be a tree. */
export interface Rendering {
  readonly nodes: readonly RenderedNode[];
  /** The positions of each node's children. */
  readonly children: readonly (readonly number[])[];
}

export const isElement = ({ name }: RenderedNode): boolean => name !== "#text" && name !== "#comment";

export const attributeOf = ({ attributes }: RenderedNode, name: string): string | undefined =>
  attributes?.find(([own]) => own === name)?.[1];

export function renderingFrom(given: unknown, limits: Limits): Rendering {
  const nodes = checked(z.array(nodeSchema).min(1), given, "DOM");
  const children = nodes.map((): number[] => []);
  const open: number[] = [];
  for (const [at, node] of nodes.entries()) {
    while (open.length > 0 && open.at(-1) !== node.parent) open.pop();
    if (at === 0 ? !isElement(node) : open.length === 0) throw damagedCapture(`node ${at} of its DOM is out of place`);
    children[node.parent]?.push(at);
    if (isElement(node) && open.push(at) > limits.nesting)
      throw limitExceeded(limits, "nesting", `the depth of <${node.name}>`);
  }
  return { nodes, children };
}
