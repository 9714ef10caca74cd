import { createContext } from "preact";
import { useContext } from "preact/hooks";
import { BASE } from "./api.ts";

export interface Session {
  readonly role: "read" | "admin" | "annotate" | null;
  /** Left out, it covers them all. */
  readonly resources?: readonly string[];
}

export const SESSION_URL = `${BASE}/-/session`;

export const SessionContext = createContext<Session>({ role: null });

export const useSession = (): Session => useContext(SessionContext);

export const isAdmin = ({ role }: Session): boolean => role === "admin";

export const isAnnotator = ({ role }: Session): boolean => role === "annotate";

export const isOwner = (session: Session): boolean => isAdmin(session) && !session.resources;

export const manages = (session: Session, id: string): boolean =>
  isAdmin(session) && (session.resources?.includes(id) ?? true);
