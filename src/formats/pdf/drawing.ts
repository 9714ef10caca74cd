import type { PDFPageProxy } from "pdfjs-dist/legacy/build/pdf.mjs";
import { type Artwork, addPath, isThin } from "./artwork.ts";
import { type Box, compose, IDENTITY, type Matrix, rotation, touches, transformed } from "./box.ts";
import type { Pdfjs, StoredImage } from "./engine.ts";
import { damaged, type PdfFile } from "./file.ts";
import { type Font, type Glyph, INITIAL_TEXT_STATE, placeGlyphs, type Shown, type TextState } from "./glyphs.ts";

/** All that a page paints, in points from its top left corner as it is displayed. */
export interface Drawing {
  readonly glyphs: Glyph[];
  readonly artwork: Artwork;
  readonly images: { readonly box: Box; readonly image: StoredImage }[];
}

interface State extends TextState {
  toPage: Matrix;
  fillColour: string;
}

interface Surroundings {
  readonly operators: Pdfjs["OPS"];
  readonly viewport: { readonly width: number; readonly height: number; readonly transform: Matrix };
  readonly fonts: ReadonlyMap<string, Font>;
  isLayerShown(layer: unknown): boolean;
}

const UNIT_SQUARE: Box = { left: 0, top: 0, right: 1, bottom: 1 };
/** The warnings with which pdf.js gives up on some of a page's content. */
const CONTENT_LOST = /ignoring errors during|ignoring sub-stream|Invalid stream|ignoring XObject/;

/** Follows a page's operators. Each public method is named for the pdf.js operator that it carries out. */
class Painter {
  readonly #drawing: Drawing;
  readonly #page: Surroundings;
  readonly #saved: State[] = [];
  /** For each open layer or group, whether it shows. */
  readonly #layers: boolean[] = [];
  readonly #groups: boolean[] = [];
  #state: State;
  #inAnnotation = false;

  constructor(drawing: Drawing, page: Surroundings) {
    this.#drawing = drawing;
    this.#page = page;
    this.#state = this.#initialState();
  }

  #initialState(): State {
    return { ...INITIAL_TEXT_STATE, toPage: this.#page.viewport.transform, fillColour: "#000000" };
  }

  get #hidden(): boolean {
    return this.#layers.includes(false) || this.#groups.includes(false);
  }

  #sheet(): Box {
    return { left: 0, top: 0, right: this.#page.viewport.width, bottom: this.#page.viewport.height };
  }

  save() {
    this.#saved.push({ ...this.#state });
  }
  restore() {
    this.#state = this.#saved.pop() ?? this.#state;
  }
  transform(...matrix: number[]) {
    this.#state.toPage = compose(this.#state.toPage, matrix);
  }
  paintFormXObjectBegin(matrix: Matrix | null) {
    this.save();
    this.#state.toPage = compose(this.#state.toPage, matrix ?? IDENTITY);
  }
  paintFormXObjectEnd() {
    this.restore();
  }
  beginGroup({ smask }: { smask: unknown }) {
    this.#groups.push(!smask);
  }
  endGroup() {
    this.#groups.pop();
  }
  beginMarkedContent() {
    this.#layers.push(true);
  }
  beginMarkedContentProps(tag: string, layer: unknown) {
    this.#layers.push(tag !== "OC" || this.#page.isLayerShown(layer));
  }
  endMarkedContent() {
    this.#layers.pop();
  }
  beginAnnotation(_id: string, _rectangle: unknown, placement: Matrix, matrix: Matrix) {
    this.#inAnnotation = true;
    this.#state = this.#initialState();
    this.#state.toPage = compose(compose(this.#state.toPage, placement), matrix);
  }

  setGState(entries: readonly [string, [string, number]][]) {
    for (const [key, value] of entries) if (key === "Font") this.setFont(...value);
  }
  setFont(name: string, size: number) {
    this.#state.font = this.#page.fonts.get(name) ?? {};
    this.#state.fontSize = size;
  }
  setCharSpacing(spacing: number) {
    this.#state.charSpacing = spacing;
  }
  setWordSpacing(spacing: number) {
    this.#state.wordSpacing = spacing;
  }
  setHScale(percent: number) {
    this.#state.stretch = percent / 100;
  }
  setLeading(leading: number) {
    this.#state.leading = leading;
  }
  setTextRise(rise: number) {
    this.#state.rise = rise;
  }
  beginText() {
    this.setTextMatrix(IDENTITY);
  }
  setTextMatrix(matrix: Matrix) {
    this.#state.lineMatrix = matrix;
    this.#state.advance = 0;
  }
  moveText(x: number, y: number) {
    this.setTextMatrix(compose(this.#state.lineMatrix, [1, 0, 0, 1, x, y]));
  }
  setLeadingMoveText(x: number, y: number) {
    this.setLeading(-y);
    this.moveText(x, y);
  }
  nextLine() {
    this.moveText(0, -this.#state.leading);
  }
  showText(shown: Shown) {
    const glyphs = placeGlyphs(this.#state, this.#state.toPage, shown);
    if (this.#hidden || glyphs.length === 0) return;
    const sheet = transformed(this.#sheet(), rotation(-glyphs[0].angle));
    for (const glyph of glyphs) {
      const { left, right, baseline, size } = glyph;
      if (touches(sheet, { left, right, top: baseline - size, bottom: baseline })) this.#drawing.glyphs.push(glyph);
    }
  }

  setFillRGBColor(colour: string) {
    this.#state.fillColour = colour;
  }
  setFillColorN() {
    this.#state.fillColour = "pattern";
  }
  constructPath(painting: number, [path]: [Float32Array | null]) {
    const { endPath, stroke, closeStroke, fill, eoFill } = this.#page.operators;
    if (!path || painting === endPath || this.#hidden || this.#inAnnotation) return;
    addPath(this.#drawing.artwork, path, this.#state.toPage, {
      stroked: painting !== fill && painting !== eoFill,
      fill: painting === stroke || painting === closeStroke ? undefined : this.#state.fillColour,
    });
  }
  paintImageXObject(image: StoredImage) {
    const box = transformed(UNIT_SQUARE, this.#state.toPage);
    if (this.#hidden || !touches(box, this.#sheet())) return;
    if (isThin(box)) this.#drawing.artwork.strokes.push(box);
    // TeX draws its rules as stencils of one pixel.
    if (!image.isStencil || image.width * image.height > 1) this.#drawing.images.push({ box, image });
  }
}

async function fontsOf(page: PDFPageProxy, names: readonly string[]): Promise<Map<string, Font>> {
  const fonts = new Map<string, Font>();
  for (const name of new Set(names)) {
    const font = await new Promise<Font | string>((resolve) => page.commonObjs.get(name, resolve));
    // A font that cannot be read arrives as a message. Its other members are getters that decode on each use.
    if (typeof font === "string") continue;
    const { vertical, isType3Font, fontMatrix, bbox, defaultVMetrics, differences } = font;
    fonts.set(name, { name: font.name, vertical, isType3Font, fontMatrix, bbox, defaultVMetrics, differences });
  }
  return fonts;
}

export async function drawPage({ engine, pdf }: PdfFile, number: number): Promise<Drawing> {
  const operators = engine.pdfjs.OPS;
  const page = await pdf.getPage(number);
  const { fnArray, argsArray } = await page.getOperatorList();
  page.cleanup();
  const loss = engine.warnings.find((warning) => CONTENT_LOST.test(warning));
  if (loss) throw damaged(`page ${number}`, /"([^"]*)"\.?$/.exec(loss)?.[1] ?? "its content cannot be read");

  const needed: string[] = argsArray.filter((_, i) => fnArray[i] === operators.dependency).flat();
  const layers = await pdf.getOptionalContentConfig();
  const drawing: Drawing = { glyphs: [], artwork: { strokes: [], fills: [], shapes: [] }, images: [] };
  const painter = new Painter(drawing, {
    operators,
    viewport: page.getViewport({ scale: 1 }),
    fonts: await fontsOf(
      page,
      needed.filter((name) => name.startsWith("g_")),
    ),
    isLayerShown: (layer) => layers.isVisible(layer),
  });
  const methods = new Map(Object.entries(operators).map(([name, code]) => [code, Reflect.get(painter, name)]));
  for (const [i, code] of fnArray.entries()) methods.get(code)?.apply(painter, argsArray[i] ?? []);
  return drawing;
}
