import type { ReadOptions } from "../model/parameters.ts";
import type { Remarks } from "../model/relation.ts";
import type { TreeQuery } from "../model/tree.ts";
import type { Body } from "../render/output.ts";
import type { OutputName } from "../render/outputs.ts";

export const queryOf = (path: string, { xpath, css, joined, vocabulary, wrapper, rules }: ReadOptions): TreeQuery => ({
  path,
  xpath,
  css,
  joined,
  vocabulary,
  wrapper,
  rules,
});

/** The parameters that say, with a path, which thing is meant. Following finds new ones. */
export const selectorsIn = ({ xpath, css, joined, quote, prefix, suffix, occurrence }: Omit<TreeQuery, "path">) => ({
  xpath,
  css,
  joined,
  quote,
  prefix,
  suffix,
  occurrence,
});

/** What is asked of one version of one file. It can be sent to a worker. */
export interface ReadRequest {
  /** What stands before the address of each value and record, to make it a whole link. */
  readonly linkOrigin?: string;
  /** What its addresses start with: `/sales` or `/sales@version`. */
  readonly base: string;
  /** The same with the version, where that is a stored one. */
  readonly pinnedBase?: string;
  /** What follows the base and its slash, still percent-encoded. */
  readonly path: string;
  /** The address as it was asked for. */
  readonly uri: string;
  readonly options: ReadOptions;
  /** The formats that will do, best first. */
  readonly outputs: readonly OutputName[];
  /** Whether the first of them was asked for by name, so that even a lone picture is given in it. */
  readonly named: boolean;
  /** The answer is only a head, with the `count` of the values or rows that it would have. */
  readonly counts?: boolean;
  /** Under a signed link: values are addressed from `base`, each with a signature of its own. */
  readonly signing?: { readonly base: string; readonly link: string; readonly secret: string };
}

export interface AnswerHead extends Readonly<Remarks> {
  readonly mediaType: string;
  /** With `limit`: whether there is a next page. */
  readonly more?: boolean;
  /** With `count`: how many values or rows there are before paging. */
  readonly count?: number;
  /** What to call it if it is saved, and whether it is only for saving. */
  readonly filename?: string;
  readonly download?: boolean;
  /** It has pinned targets, though its own address is not pinned. */
  readonly cites?: boolean;
}

export interface Answer extends AnswerHead {
  readonly body: Body;
  /** For an answer that cites: a hash of what it says but for the pins, once its body has been read. */
  readonly fingerprint?: () => string;
  /** Gives back the room that its body is written from, whether or not that has been read. */
  readonly close?: () => void;
}
