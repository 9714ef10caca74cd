import { useEffect, useLayoutEffect, useState } from "preact/hooks";
import { requestJson } from "./api.ts";

export interface Loaded<Data> {
  /** For the present key. It stays while a reload is under way. */
  readonly data?: Data;
  readonly error?: Error;
  /** For this key or an earlier one, to show in the meantime. */
  readonly last?: Data;
  reload(): void;
}

/** Loads whenever `key` changes, and gives up what is no longer wanted. No key, no load. */
export function useLoad<Data>(
  key: string | undefined,
  load: (signal: AbortSignal) => Promise<Data>,
  delayMs = 0,
): Loaded<Data> {
  const [state, setState] = useState<{ key?: string; data?: Data; error?: Error }>({});
  const [attempt, setAttempt] = useState(0);
  useLayoutEffect(() => {
    if (key === undefined) return;
    const stop = new AbortController();
    const { signal } = stop;
    const start = () =>
      load(signal).then(
        (data) => signal.aborted || setState({ key, data }),
        (error) => signal.aborted || setState({ key, error }),
      );
    const timer = setTimeout(start, delayMs);
    return () => {
      clearTimeout(timer);
      stop.abort();
    };
  }, [key, attempt]);
  const { data, error } = key !== undefined && state.key === key ? state : ({} as typeof state);
  return { data, error, last: state.data, reload: () => setAttempt((count) => count + 1) };
}

export const useJson = <Data>(url: string | undefined, delayMs = 0): Loaded<Data> =>
  useLoad(url, (signal) => requestJson<Data>(url ?? "", { signal }), delayMs);

export interface Action {
  readonly busy: boolean;
  readonly error?: Error;
  run(work: () => Promise<unknown>): Promise<void>;
}

/** A change that a button starts. */
export function useAction(): Action {
  const [state, setState] = useState<{ busy: boolean; error?: Error }>({ busy: false });
  async function run(work: () => Promise<unknown>) {
    setState({ busy: true });
    await work().then(
      () => setState({ busy: false }),
      (error) => setState({ busy: false, error }),
    );
  }
  return { ...state, run };
}

export function useTitle(title: string): void {
  useEffect(() => {
    document.title = `${title} · Locus`;
  }, [title]);
}
