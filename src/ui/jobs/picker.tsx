import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { useLoad } from "../loading.ts";
import { BLANK, showPage } from "../viewers/web-page-frame.ts";

interface PickerProps {
  readonly html: string;
  /** The selectors of what has been picked. */
  readonly marked: readonly string[];
  picked(element: Element): void;
}

function matching(root: Element | undefined, selector: string): Element[] {
  try {
    return [...(root?.querySelectorAll(selector) ?? [])];
  } catch {
    // It may be an XPath, or half typed.
    return [];
  }
}

/** A fetched page whose elements can be clicked. */
export function Picker({ html, marked, picked }: PickerProps) {
  const frame = useRef<HTMLIFrameElement>(null);
  const [isReady, setReady] = useState(false);
  const latest = useRef(picked);
  latest.current = picked;
  const page = useLoad(isReady ? html : undefined, () =>
    showPage(frame.current as HTMLIFrameElement, html, (element) => latest.current(element)),
  );
  useLayoutEffect(() => {
    const elements = marked.flatMap((selector) => matching(frame.current?.contentDocument?.documentElement, selector));
    for (const element of elements) element.toggleAttribute("data-locus-picked", true);
    return () => {
      for (const element of elements) element.removeAttribute("data-locus-picked");
    };
  }, [page.data, marked.join("\n")]);
  return (
    <iframe
      ref={frame}
      class="web-page job-page"
      title="The page"
      sandbox="allow-same-origin"
      srcdoc={BLANK}
      onLoad={() => setReady(true)}
    />
  );
}
