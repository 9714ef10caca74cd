import { ANNOTATION_ROUTES } from "./annotation.ts";
import { ASSET_ROUTE } from "./assets.ts";
import { BATCH_ROUTE } from "./batch.ts";
import { CAPTURE_ROUTES } from "./captures.ts";
import { LIST_ROUTE } from "./catalogue.ts";
import { CREDENTIAL_ROUTES } from "./credentials.ts";
import { DRAFT_ROUTES } from "./drafts.ts";
import { HEALTH_ROUTES } from "./health.ts";
import { JOB_ROUTES } from "./jobs.ts";
import { MACHINE_ROUTES } from "./machines.ts";
import { READ_ROUTE } from "./reading.ts";
import { RESOURCE_ROUTES } from "./resources.ts";
import { SEARCH_ROUTE } from "./search.ts";
import { SEGMENT_ROUTES } from "./segments.ts";
import { SESSION_ROUTES } from "./sessions.ts";
import { VERSION_ROUTES } from "./versions.ts";
import type { Route } from "./visit.ts";
import { WRAPPER_ROUTES } from "./wrappers.ts";

/** Every route, each with the rule for who may use it. */
export const ROUTES: readonly Route[] = [
  LIST_ROUTE,
  SEARCH_ROUTE,
  BATCH_ROUTE,
  ...MACHINE_ROUTES,
  ...HEALTH_ROUTES,
  ...RESOURCE_ROUTES,
  ...VERSION_ROUTES,
  ...CREDENTIAL_ROUTES,
  ...DRAFT_ROUTES,
  ...CAPTURE_ROUTES,
  ...SEGMENT_ROUTES,
  ...ANNOTATION_ROUTES,
  ...SESSION_ROUTES,
  ...WRAPPER_ROUTES,
  ...JOB_ROUTES,
  ASSET_ROUTE,
  READ_ROUTE,
];
