import type { PDFDocumentProxy, PDFPageProxy } from "pdfjs-dist";
import { BASE } from "../api.ts";

const PDFJS = `${BASE}/-/ui/pdfjs`;
const RANGE_BYTES = 1 << 18;
/** Safari draws nothing on a larger canvas. */
const MOST_PIXELS = 16e6;

/** Only the viewer's core is loaded, which cannot run a PDF's scripts. The file is let go when `signal` fires. */
export async function openPdf(url: string, signal: AbortSignal): Promise<PDFDocumentProxy> {
  const library = `${PDFJS}/legacy/build/pdf.min.mjs`;
  const pdfjs: typeof import("pdfjs-dist") = await import(library);
  signal.throwIfAborted();
  pdfjs.GlobalWorkerOptions.workerSrc = `${PDFJS}/legacy/build/pdf.worker.min.mjs`;
  const task = pdfjs.getDocument({
    url,
    rangeChunkSize: RANGE_BYTES,
    disableAutoFetch: true,
    disableStream: true,
    isEvalSupported: false,
    enableXfa: false,
    useSystemFonts: false,
    verbosity: pdfjs.VerbosityLevel.ERRORS,
    cMapUrl: `${PDFJS}/cmaps/`,
    standardFontDataUrl: `${PDFJS}/standard_fonts/`,
    wasmUrl: `${PDFJS}/wasm/`,
    iccUrl: `${PDFJS}/iccs/`,
  });
  signal.addEventListener("abort", () => task.destroy());
  return task.promise;
}

/** Draws a page as wide as `holder`, and puts it there once it is complete, so that a zoom does not flicker. */
export async function drawPage(page: PDFPageProxy, holder: HTMLElement, signal: AbortSignal): Promise<void> {
  const { width, height } = page.getViewport({ scale: 1 });
  const scale = Math.min(
    (holder.clientWidth * Math.max(1.5, devicePixelRatio)) / width,
    Math.sqrt(MOST_PIXELS / (width * height)),
  );
  const viewport = page.getViewport({ scale });
  const canvas = Object.assign(document.createElement("canvas"), { width: viewport.width, height: viewport.height });
  const task = page.render({ canvas, viewport });
  signal.addEventListener("abort", () => task.cancel());
  await task.promise;
  holder.replaceChildren(canvas);
}
