/** Runs `load` on first use, and gives every caller its result. A failure is not kept: a worker may have been busy. */
export function once<Loaded>(load: () => Loaded | Promise<Loaded>): () => Promise<Loaded> {
  let loading: Promise<Loaded> | undefined;
  return () => {
    loading ??= (async () => load())().catch((error: unknown) => {
      loading = undefined;
      throw error;
    });
    return loading;
  };
}
