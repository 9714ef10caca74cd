import type { ComponentChildren } from "preact";
import { useTitle } from "../loading.ts";

interface SheetProps {
  readonly title: string;
  readonly about?: ComponentChildren;
  readonly actions?: ComponentChildren;
  readonly narrow?: boolean;
  readonly children?: ComponentChildren;
}

/** A page that scrolls as a whole, under its title. */
export function Titled({ title, about, actions, narrow, children }: SheetProps) {
  useTitle(title);
  return (
    <div class={narrow ? "page narrow" : "page"}>
      <div class="page-head">
        <div>
          <h1>{title}</h1>
          {about && <p>{about}</p>}
        </div>
        {actions && <div class="actions">{actions}</div>}
      </div>
      {children}
    </div>
  );
}

export const Card = ({ title, about, children }: Pick<SheetProps, "title" | "about" | "children">) => (
  <section class="card">
    <h2>{title}</h2>
    {about && <p class="about">{about}</p>}
    {children}
  </section>
);

/** A part that scrolls by itself, which the keyboard must be able to reach. */
export const Scrolling = ({ label, ...own }: { label: string; class: string; children: ComponentChildren }) => (
  // biome-ignore lint/a11y/noNoninteractiveTabindex: WCAG 2.1.1 asks for it where a region scrolls
  <section {...own} aria-label={label} tabIndex={0} />
);

interface PagerProps {
  readonly offset: number;
  readonly size: number;
  readonly more: boolean;
  readonly set: (offset: number) => void;
}

export const Pager = ({ offset, size, more, set }: PagerProps) =>
  offset > 0 || more ? (
    <div class="pager">
      <button type="button" class="small" disabled={offset === 0} onClick={() => set(Math.max(0, offset - size))}>
        Previous
      </button>
      <span>Page {(Math.floor(offset / size) + 1).toLocaleString()}</span>
      <button type="button" class="small" disabled={!more} onClick={() => set(offset + size)}>
        Next
      </button>
    </div>
  ) : null;
