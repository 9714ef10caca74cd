import { counted, LocusError, quoted } from "../../model/errors.ts";
import type { NodeId } from "../../model/tree.ts";
import { typeOf } from "../../model/value.ts";
import type { Nodes } from "./nodes.ts";
import { Offsets } from "./offsets.ts";

const KEYS_LISTED = 20;
const KEY_CHARACTERS_SHOWN = 60;

/** One segment of a pointer or of a JSONPath. */
export interface Step {
  /** As an error shows it. */
  readonly text: string;
  /** Adds what it selects from `node` to `found`. */
  select(node: NodeId, found: Offsets): void;
}

export function take(step: Step, from: Uint32Array): Uint32Array {
  const found = new Offsets();
  for (let i = 0; i < from.length; i++) step.select(from[i], found);
  return found.view();
}

function describe(nodes: Nodes, node: NodeId): string {
  const kind = nodes.kind(node);
  if (kind === "scalar") {
    const type = typeOf(nodes.text.scalar(node));
    return `${type === "null" ? type : `a ${type}`}, which has no parts`;
  }
  const { count, at } = nodes.list(node);
  if (count === 0) return `an empty ${kind}`;
  if (kind === "array") return `an array of ${counted(count, "item")}, numbered from 0`;
  const keys = Array.from({ length: Math.min(count, KEYS_LISTED) }, (_, position) =>
    nodes.text.keyBefore(at(position)).slice(0, KEY_CHARACTERS_SHOWN),
  );
  return `an object with the keys ${quoted(keys)}${count > keys.length ? ` and ${count - keys.length} more` : ""}`;
}

/** Takes the steps from the root. The first to select nothing is an error that says what was there. */
export function follow(nodes: Nodes, steps: readonly Step[], name: (node: NodeId) => string): Uint32Array {
  let reached: Uint32Array = Uint32Array.of(nodes.root);
  for (const [position, step] of steps.entries()) {
    const found = take(step, reached);
    if (found.length === 0) {
      const [first] = reached;
      const where =
        reached.length > 1 ? `any of ${reached.length} values; the first, ${name(first)},` : `${name(first)}, which`;
      const detail = `step ${position + 1}, '${step.text}', finds nothing in ${where} is ${describe(nodes, first)}`;
      throw new LocusError("not-found", detail);
    }
    reached = found;
  }
  return reached;
}
