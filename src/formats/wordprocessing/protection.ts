import { LocusError } from "../../model/errors.ts";

export const passwordRequired = (): LocusError =>
  new LocusError("password-required", "the document is encrypted; open it with its password and save it without one");
