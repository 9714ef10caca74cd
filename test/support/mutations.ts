import fc from "fast-check";
import { expect } from "vitest";
import { LocusError } from "../../src/model/errors.ts";

/** Copies of `bytes` that are cut short or have some bytes flipped. */
export function mutationsOf(bytes) {
  const position = fc.noBias(fc.nat(bytes.length - 1));
  const flipped = fc
    .array(fc.tuple(position, fc.integer({ min: 1, max: 255 })), { minLength: 1, maxLength: 8 })
    .map((flips) => {
      const copy = Buffer.from(bytes);
      for (const [at, bits] of flips) copy[at] ^= bits;
      return copy;
    });
  const cut = position.map((at) => Buffer.from(bytes.subarray(0, at)));
  return fc.oneof({ arbitrary: flipped, weight: 4 }, { arbitrary: cut, weight: 1 });
}

/** Holds `readAll` to an answer or a 4xx on seeded mutations of a file. */
export async function expectToSurviveMutations(bytes, readAll, numRuns = 200) {
  const property = fc.asyncProperty(mutationsOf(bytes), async (mutated) => {
    try {
      await readAll(mutated);
    } catch (error) {
      if (!(error instanceof LocusError)) throw error;
      expect(error.status).toBeLessThan(500);
    }
  });
  await fc.assert(property, { seed: 1, numRuns, endOnFailure: true });
}
