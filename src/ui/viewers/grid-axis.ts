import { observeElementRect, Virtualizer } from "@tanstack/virtual-core";
import type { RefObject } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";

/** Browsers cannot scroll much further. A longer axis is squeezed, so that one pixel of its bar is several of cells. */
const MOST_PIXELS = 8_000_000;
/** The virtualiser keeps two numbers an item, so beyond this several rows make one item. */
const MOST_ITEMS = 1_100_000;

export interface AxisOptions {
  readonly count: number;
  readonly horizontal: boolean;
  /** What the headers cover of its start. */
  readonly lead: number;
  /** Of the row or column at a position, from 1. Past `MOST_ITEMS` all must be alike. */
  sizeOf(position: number): number;
}

/** The rows or the columns of a grid. Places are in pixels from the edge of the visible part. */
export class Axis {
  readonly virtualizer: Virtualizer<HTMLElement, HTMLElement>;
  private offset = 0;
  private report?: (offset: number, isScrolling: boolean) => void;

  constructor(
    private readonly scroller: RefObject<HTMLElement | null>,
    public options: AxisOptions,
    private readonly changed: () => void,
  ) {
    const { band } = this;
    this.virtualizer = new Virtualizer({
      count: Math.ceil(options.count / band),
      horizontal: options.horizontal,
      paddingStart: options.lead,
      getScrollElement: () => scroller.current,
      estimateSize: (index) => this.options.sizeOf(index + 1) * band,
      onChange: changed,
      scrollToFn: () => {},
      observeElementRect: (instance, report) =>
        observeElementRect(instance, (rect) => {
          report(rect);
          changed();
        }),
      observeElementOffset: (_, report) => {
        this.report = report;
        // An offset that was set here is finer than the bar can hold.
        const onScroll = () => {
          const offset = this.bar * this.squeeze;
          if (this.squeeze === 1 || Math.abs(offset - this.offset) > this.squeeze) this.show(offset);
        };
        const box = scroller.current;
        box?.addEventListener("scroll", onScroll, { passive: true });
        return () => box?.removeEventListener("scroll", onScroll);
      },
    });
  }

  private get band(): number {
    return Math.ceil(this.options.count / MOST_ITEMS) || 1;
  }

  private get bar(): number {
    return this.scroller.current?.[this.options.horizontal ? "scrollLeft" : "scrollTop"] ?? 0;
  }

  /** The size of the visible part. */
  get view(): number {
    return this.scroller.current?.[this.options.horizontal ? "clientWidth" : "clientHeight"] ?? 0;
  }

  /** The size of what the browser scrolls. */
  get length(): number {
    return Math.min(MOST_PIXELS, this.virtualizer.getTotalSize());
  }

  get squeeze(): number {
    const total = this.virtualizer.getTotalSize();
    return total > MOST_PIXELS ? (total - this.view) / (MOST_PIXELS - this.view) : 1;
  }

  startOf(position: number): number {
    const { band, virtualizer } = this;
    const index = Math.floor((position - 1) / band);
    const total = virtualizer.getTotalSize();
    const start = index < virtualizer.options.count ? virtualizer.measurementsCache[index].start : total;
    return start + ((position - 1) % band) * this.options.sizeOf(position) - this.offset;
  }

  /** The position at a place, or the nearest one. */
  at(place: number): number {
    const { count, sizeOf } = this.options;
    const item = this.virtualizer.getVirtualItemForOffset(place + this.offset);
    if (!item) return 1;
    const within = Math.floor((place + this.offset - item.start) / sizeOf(item.index + 1));
    return Math.max(1, Math.min(count, item.index * this.band + 1 + within));
  }

  get visible(): number[] {
    const first = this.at(this.options.lead);
    return Array.from({ length: this.view > 0 ? this.at(this.view) - first + 1 : 0 }, (_, i) => first + i);
  }

  scrollBy(pixels: number): void {
    const offset = Math.max(0, Math.min(this.offset + pixels, this.virtualizer.getTotalSize() - this.view));
    this.scroller.current?.scrollTo({ [this.options.horizontal ? "left" : "top"]: offset / this.squeeze });
    this.show(offset);
  }

  /** Scrolls a position into view: just far enough, or `withMargin` far enough to show what is around it. */
  reveal(position: number, withMargin = false): void {
    const [start, end, { lead }] = [this.startOf(position), this.startOf(position + 1), this.options];
    if (start >= lead && end <= this.view) return;
    const room = Math.max(0, this.view - lead - (end - start));
    this.scrollBy(start - lead - (withMargin ? room / 3 : start < lead ? 0 : room));
  }

  private show(offset: number): void {
    if (offset === this.offset) return;
    this.offset = offset;
    this.report?.(offset, false);
    this.changed();
  }
}

export function useAxis(scroller: RefObject<HTMLElement | null>, options: AxisOptions): Axis {
  const [, setCount] = useState(0);
  const held = useRef<Axis>(null);
  held.current ??= new Axis(scroller, options, () => setCount((count) => count + 1));
  const axis = held.current;
  axis.options = options;
  useLayoutEffect(() => axis.virtualizer._didMount(), []);
  useLayoutEffect(() => axis.virtualizer._willUpdate());
  return axis;
}
