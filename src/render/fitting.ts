import { LocusError } from "../model/errors.ts";
import type { Relation } from "../model/relation.ts";

export const doesNotFit = ({ name }: Pick<Relation, "name">, problem: string, advice: string): LocusError =>
  new LocusError("not-acceptable", `'${name}' ${problem}; ${advice}`);

/** Names that `clip` keeps short enough, and of which no two differ only in letter case. */
export function fittedNames(names: readonly string[], clip: (name: string, suffix: string) => string): string[] {
  const taken = new Set<string>();
  const own = new Set(names.map((name) => name.toLowerCase()));
  return names.map((name) => {
    let fitted = clip(name, "");
    for (let use = 2; taken.has(fitted.toLowerCase()) || (use > 2 && own.has(fitted.toLowerCase())); use++)
      fitted = clip(name, `_${use}`);
    taken.add(fitted.toLowerCase());
    return fitted;
  });
}
