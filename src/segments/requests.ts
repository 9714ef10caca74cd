import { z } from "zod";
import { ID_PATTERN } from "../model/resource.ts";

const MOST_SEGMENTS = 1000;

const name = z.string().regex(ID_PATTERN, "a name is up to 64 letters, digits, '.', '_' and '-'");
const label = z
  .string()
  .max(200)
  .regex(/^\P{Cc}*$/u, "a label is one line of text");
const box = z.tuple(
  [z.number(), z.number(), z.number().positive(), z.number().positive()],
  "a box is [x, y, width, height]",
);
const overlap = z.number().gt(0).max(1);

/** Other members are ignored, so that an export can be imported as it is. */
export const segmentSetSchema = z.object({
  version: z.string().optional(),
  width: z.number().optional(),
  segments: z
    .array(
      z
        .object({ box: box.optional(), xpath: z.string().max(100_000).nullish(), label: label.default("") })
        .refine((one) => one.box ?? one.xpath, "a segment needs a box or an xpath"),
    )
    .max(MOST_SEGMENTS),
});

export const reviewSchema = z.strictObject({
  status: z.enum(["accepted", "returned"]),
  note: z
    .string()
    .max(2000)
    .regex(/^[^\0]*$/)
    .default(""),
});

export const mergeSchema = z.strictObject({
  sets: z.array(name).min(2).max(50),
  votes: z.int().min(1).optional(),
  overlap: overlap.optional(),
});

export const queueSchema = z.strictObject({
  instructions: z.string().max(10_000).default(""),
  labels: z.array(label.min(1)).max(100).default([]),
  pages: z
    .array(z.union([name, z.strictObject({ id: name, version: z.string().optional(), answer: name.optional() })]))
    .min(1)
    .max(10_000),
});

export const taskSchema = z.strictObject({
  segments: z.array(z.strictObject({ box, label: label.default("") })).max(MOST_SEGMENTS),
  submit: z.boolean().default(false),
});
