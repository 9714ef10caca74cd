import type { RefObject } from "preact";
import { useLayoutEffect } from "preact/hooks";

const TAKING_OVER = ["wheel", "pointerdown", "touchstart", "keydown"];

/**
 * Brings what the first fitting selector finds into view whenever `key` changes, and keeps it there while the
 * content around it loads, until the user takes over.
 */
export function useReveal(scroller: RefObject<HTMLElement | null>, selectors: readonly string[], key: string): void {
  useLayoutEffect(() => {
    const box = scroller.current;
    if (!box) return;
    function reveal() {
      const target = selectors.map((selector) => box?.querySelector(selector)).find(Boolean);
      if (!box || !target) return;
      const [inner, outer] = [target.getBoundingClientRect(), box.getBoundingClientRect()];
      const isSeen = inner.bottom > outer.top && inner.top < outer.bottom;
      if (inner.height > outer.height) box.scrollTop += isSeen ? 0 : inner.top - outer.top;
      else if (!isSeen) box.scrollTop += inner.top - outer.top - (outer.height - inner.height) / 3;
      else box.scrollTop += Math.min(0, inner.top - outer.top) + Math.max(0, inner.bottom - outer.bottom);
      if (inner.left > outer.right || inner.right < outer.left)
        box.scrollLeft += inner.left - outer.left - outer.width / 3;
    }
    const [changes, sizes] = [new MutationObserver(reveal), new ResizeObserver(reveal)];
    changes.observe(box, { subtree: true, childList: true, attributeFilter: ["class"] });
    for (const element of [box, ...box.children]) sizes.observe(element);
    const stop = () => {
      changes.disconnect();
      sizes.disconnect();
      for (const type of TAKING_OVER) removeEventListener(type, stop, true);
    };
    for (const type of TAKING_OVER) addEventListener(type, stop, { capture: true, passive: true });
    return stop;
  }, [key]);
}
