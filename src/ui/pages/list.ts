import type { FunctionComponent } from "preact";
import type { Location } from "../location.ts";
import { ResourcePage } from "../resource/page.tsx";
import { isAdmin, isOwner, type Session } from "../session.ts";
import { AddFile } from "./add-file.tsx";
import { Files } from "./files.tsx";
import { Links } from "./links.tsx";
import { Search } from "./search.tsx";
import { Settings } from "./settings.tsx";
import { SignIn } from "./sign-in.tsx";
import { Tokens } from "./tokens.tsx";
import { Versions } from "./versions.tsx";

export interface PageProps {
  readonly here: Location;
  /** What the groups of its `path` matched. */
  readonly parts: readonly string[];
}

export interface Page {
  /** The address of a route that is marked `page` on the server. */
  readonly path: RegExp;
  readonly View: FunctionComponent<PageProps>;
  readonly menu?: { readonly label: string; readonly path: string };
  /** Anyone else is asked to sign in. */
  readonly allows?: (session: Session) => boolean;
}

/** Every page. The first that fits an address shows it. */
export const PAGES: readonly Page[] = [
  { path: /^\/$/, View: Files, menu: { label: "Files", path: "/" } },
  { path: /^\/-\/search$/, View: Search, menu: { label: "Search", path: "/-/search" } },
  { path: /^\/-\/links$/, View: Links, menu: { label: "Links", path: "/-/links" }, allows: isAdmin },
  { path: /^\/-\/tokens$/, View: Tokens, menu: { label: "Tokens", path: "/-/tokens" }, allows: isOwner },
  { path: /^\/-\/session$/, View: SignIn },
  { path: /^\/-\/resources$/, View: AddFile, allows: isAdmin },
  { path: /^\/-\/resources\/([^/]+)$/, View: Settings, allows: isAdmin },
  { path: /^\/-\/resources\/([^/]+)\/versions$/, View: Versions },
  { path: /^\/(?!-\/)/, View: ResourcePage },
];
