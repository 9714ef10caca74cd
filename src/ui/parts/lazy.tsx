import type { ComponentChildren } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";

const NEAR = "1200px";

interface LazyProps {
  /** Its height in pixels until it has been seen. Left out, its class must give it one. */
  readonly guess?: number;
  /** It is drawn wherever it is. */
  readonly eager?: boolean;
  readonly class?: string;
  readonly style?: Record<string, string>;
  readonly children: ComponentChildren;
}

/** Draws its children only while it is near the visible part of the `.scroller` around it. */
export function Lazy({ guess, eager, children, style, ...own }: LazyProps) {
  const box = useRef<HTMLDivElement>(null);
  const [seen, setSeen] = useState({ near: false, height: guess });
  useLayoutEffect(() => {
    const element = box.current as HTMLElement;
    const observer = new IntersectionObserver(
      (entries) => {
        const { isIntersecting, boundingClientRect } = entries[entries.length - 1];
        setSeen({ near: isIntersecting, height: guess && boundingClientRect.height });
      },
      { root: element.closest(".scroller"), rootMargin: `${NEAR} 100%` },
    );
    observer.observe(element);
    return () => observer.disconnect();
  }, []);
  const drawn = eager || seen.near;
  // While its content loads, a placeholder takes its height from here.
  const height = seen.height === undefined ? {} : { "--guess": `${seen.height}px` };
  return (
    <div ref={box} {...own} style={{ ...style, ...height }}>
      {drawn ? children : <div class="placeholder" />}
    </div>
  );
}
