import { bufferSource } from "../../model/bytes.ts";
import type { IndexWriter } from "../markup/index-writer.ts";
import * as layout from "../markup/layout.ts";
import { isName } from "../markup/names.ts";
import * as characters from "./characters.ts";
import { type Doctype, doctypeEnd } from "./doctype.ts";
import type { Elements } from "./elements.ts";
import { BARE_AMPERSAND, type Entities, forbiddenCharacter, normalised } from "./entities.ts";
import { leafRun } from "./leaf-runs.ts";
import { Malformed, placeOf, Window } from "./window.ts";

// V8 folds a module's own constants into hot loops, but loads an import each time: a seventh of the indexing.
const { AMPERSAND, APOSTROPHE, END_OF_FILE_MARK, EQUALS, EXCLAMATION, GREATER_THAN, HASH } = characters;
const { HIGH_LEAD, IS_NAME_BYTE, IS_SPACE, LESS_THAN, LINE_FEED, QUESTION, QUOTE } = characters;
const { RETURN, RIGHT_BRACKET, SEMICOLON, SLASH, STOPS_TEXT, STOPS_VALUE, skipSpace } = characters;
const { COMMENT, INSTRUCTION, mixHash } = layout;

const NEW_LINE = Buffer.from("\n");
/** A construct is cut by the end of the window. */
const CUT = -1;

const startsWith = (bytes: Buffer, at: number, text: string) => bytes.toString("latin1", at, at + text.length) === text;

/** What the scanners of a file and of its entities share. */
export interface Parse {
  readonly writer: IndexWriter;
  readonly elements: Elements;
  readonly entities: Entities;
  readonly doctype: Doctype;
  progress(offset: number): void;
}

/** Reads the file, or the text of an entity in it, and checks that it is well-formed. */
export class Scanner {
  private readonly writer: IndexWriter;
  private readonly elements: Elements;
  /** Where in the window the construct being read starts. */
  private mark = 0;
  /** Of the last run of plain text. */
  private hash = 0;
  private readonly outerDepth: number;
  private stage: "start" | "prolog" | "typed" = "start";

  constructor(
    private readonly parse: Parse,
    private readonly window: Window,
    /** Only the file's own bytes can be pointed at. */
    private readonly inFile: boolean,
  ) {
    this.writer = parse.writer;
    this.elements = parse.elements;
    this.outerDepth = parse.elements.depth;
  }

  /** The place of the construct being read, for an error. */
  get offset(): number {
    return this.window.offset + this.mark;
  }

  run(): void {
    const { window, elements } = this;
    for (let at = this.scanWindow(); !window.isLast; at = this.scanWindow()) {
      window.advance(at);
      this.parse.progress(window.offset);
    }
    this.mark = window.limit;
    if (elements.depth > this.outerDepth) {
      throw new Malformed(`the ${this.inFile ? "file" : "entity"} ends before ${this.innermost()} is closed`);
    }
    if (!elements.hasRoot) throw new Malformed("the file has no root element");
  }

  /** Returns how far it got. */
  private scanWindow(): number {
    const { bytes, limit } = this.window;
    let at = 0;
    while (at < limit) {
      this.mark = at;
      if (bytes[at] !== LESS_THAN) {
        at = this.elements.depth > 0 ? this.text(bytes, at) : this.outsideRoot(bytes, at);
        continue;
      }
      const second = bytes[at + 1];
      if (second === SLASH) {
        at = this.endTag(bytes, at + 2);
      } else if (second !== EXCLAMATION && second !== QUESTION) {
        at = this.startTag(bytes, at + 1);
      } else {
        const end = second === QUESTION ? this.instruction(bytes, at) : this.declaration(bytes, at);
        if (end === CUT) break;
        at = end;
      }
    }
    return at;
  }

  private fail(at: number, fault: string): never {
    this.mark = Math.min(at, this.window.limit);
    const isCutOff = this.inFile && this.window.isLast && at >= this.window.limit;
    throw new Malformed(isCutOff ? "the file ends in the middle of a tag; it may have been cut short" : fault);
  }

  private innermost(): string {
    const { open, openedAt, depth } = this.elements;
    const line = this.inFile ? ` from line ${placeOf(this.window.source, openedAt[depth - 1]).line}` : "";
    return `<${open[depth - 1].text}>${line}`;
  }

  /** Passes over text that stands for itself, and leaves its hash. */
  private plainRun(bytes: Buffer, from: number): number {
    let hash = 0;
    let at = from;
    for (let byte = bytes[at]; STOPS_TEXT[byte] === 0 || (byte > LESS_THAN && this.isHarmless(bytes, at)); ) {
      hash = mixHash(hash, byte);
      byte = bytes[++at];
    }
    this.hash = hash;
    return at;
  }

  private isHarmless(bytes: Buffer, at: number): boolean {
    if (bytes[at] === HIGH_LEAD) return bytes[at + 1] !== 0xbf || bytes[at + 2] < 0xbe;
    return bytes[at + 1] !== RIGHT_BRACKET || bytes[at + 2] !== GREATER_THAN;
  }

  private text(bytes: Buffer, from: number): number {
    const { writer } = this;
    const at = this.plainRun(bytes, from);
    const byte = bytes[at];
    if (byte === LESS_THAN && bytes[at + 1] !== EXCLAMATION && writer.pendingBytes === 0 && this.inFile) {
      writer.textInFile(this.window.offset + from, at - from, this.hash);
      return at;
    }
    writer.append(bytes, from, at);
    if (byte === LESS_THAN) return at;
    if (byte === AMPERSAND) return this.reference(bytes, at);
    if (byte === RIGHT_BRACKET) this.fail(at, "']]>' cannot stand in text; write ]]&gt;");
    if (byte === HIGH_LEAD) this.fail(at, forbiddenCharacter(bytes.toString("utf8", at, at + 3).charCodeAt(0)));
    if (byte !== RETURN && this.inFile) this.fail(at, forbiddenCharacter(byte));
    // In an entity these came from character references, which were checked and are kept.
    if (!this.inFile) writer.append(bytes, at, at + 1);
    else if (bytes[at + 1] !== LINE_FEED) writer.append(NEW_LINE, 0, 1);
    return at + 1;
  }

  /** Old tools pad a file with zeros or end it with Ctrl-Z, and joined files keep a second byte order mark. */
  private outsideRoot(bytes: Buffer, at: number): number {
    const byte = bytes[at];
    const { hasRoot } = this.elements;
    if (IS_SPACE[byte] === 1 || (hasRoot && (byte === 0 || byte === END_OF_FILE_MARK))) return at + 1;
    if (startsWith(bytes, at, "\xef\xbb\xbf")) return at + 3;
    return this.fail(at, `there is text ${hasRoot ? "after" : "before"} the root element; remove it`);
  }

  private reference(bytes: Buffer, from: number): number {
    const { entities } = this.parse;
    this.mark = from;
    let at = bytes[from + 1] === HASH ? from + 2 : from + 1;
    while (IS_NAME_BYTE[bytes[at]] === 1) at++;
    if (bytes[at] !== SEMICOLON) throw new Malformed(BARE_AMPERSAND);
    const name = bytes.toString("utf8", from + 1, at);
    const text = entities.plainText(name);
    if (text !== undefined) this.writer.appendText(text);
    else entities.expand(`&${name}`, (replacement) => this.include(name, replacement));
    return at + 1;
  }

  private include(name: string, replacement: string): void {
    if (!/[<&]/.test(replacement)) {
      this.writer.appendText(replacement);
      return;
    }
    try {
      const window = new Window(bufferSource(Buffer.from(replacement)), Infinity);
      new Scanner(this.parse, window, false).run();
    } catch (error) {
      throw error instanceof Malformed && this.inFile ? new Malformed(`in &${name};, ${error.message}`) : error;
    }
  }

  private startTag(bytes: Buffer, from: number): number {
    const { elements, window } = this;
    if (from >= window.limit) this.fail(from, "'<' must start a tag; in text write &lt;");
    const name = elements.names.at(bytes, from);
    if (this.writer.pendingBytes > 0) this.writer.endText();
    let at = from + name.length;
    if (bytes[at] === GREATER_THAN && this.inFile && elements.depth > 0 && elements.depth < elements.limits.nesting) {
      const end = leafRun(this.writer, elements, window, name, from - 1);
      if (end > from) return end;
    }
    while (bytes[at] !== GREATER_THAN && (bytes[at] !== SLASH || bytes[at + 1] !== GREATER_THAN)) {
      if (IS_SPACE[bytes[at]] === 0) this.fail(at, `expected a space, '>' or '/>' in the tag <${name.text}>`);
      at = skipSpace(bytes, at);
      if (bytes[at] !== GREATER_THAN && bytes[at] !== SLASH) at = this.attribute(bytes, at);
    }
    this.mark = from - 1;
    elements.start(name, window, window.offset + from);
    if (bytes[at] === GREATER_THAN) return at + 1;
    elements.end();
    return at + 2;
  }

  private attribute(bytes: Buffer, start: number): number {
    this.mark = start;
    if (bytes[start] === LESS_THAN) this.fail(start, "the tag before this one has no '>'");
    const name = this.elements.attributeNames.at(bytes, start);
    let at = skipSpace(bytes, start + name.length);
    if (bytes[at] !== EQUALS) this.fail(at, `the attribute '${name.text}' has no value; write ${name.text}="…"`);
    at = skipSpace(bytes, at + 1);
    const quote = bytes[at];
    if (quote !== QUOTE && quote !== APOSTROPHE) this.fail(at, `the value of '${name.text}' must be in quotes`);
    const from = ++at;
    let hash = 0;
    let isPlain = this.inFile;
    for (let byte = bytes[at]; byte !== quote; byte = bytes[++at]) {
      if (STOPS_VALUE[byte] === 1 && byte !== QUOTE && byte !== APOSTROPHE) {
        if (byte === LESS_THAN) this.fail(at, `the value of '${name.text}' holds '<' or lacks its closing quote`);
        isPlain = false;
      }
      hash = mixHash(hash, byte);
    }
    const value = isPlain ? undefined : this.parse.entities.attributeValue(this.decode(bytes, from, at));
    this.mark = start;
    this.elements.addAttribute(name, from, at, hash, value);
    return at + 1;
  }

  private endTag(bytes: Buffer, from: number): number {
    const { elements } = this;
    const name = elements.depth > this.outerDepth ? elements.open[elements.depth - 1] : undefined;
    if (!name?.standsAt(bytes, from)) {
      let end = from;
      while (IS_NAME_BYTE[bytes[end]] === 1) end++;
      const tag = `</${bytes.toString("utf8", from, Math.min(end, from + 200))}>`;
      const fault = name ? `${tag} does not close ${this.innermost()}` : `${tag} closes nothing`;
      return this.fail(bytes[end] === LESS_THAN ? end : this.mark, fault);
    }
    const at = skipSpace(bytes, from + name.length);
    if (bytes[at] !== GREATER_THAN) this.fail(at, `expected '>' to end </${name.text}>`);
    if (this.writer.pendingBytes > 0) this.writer.endText();
    elements.end();
    return at + 1;
  }

  private decode(bytes: Buffer, from: number, to: number): string {
    this.mark = from;
    const text = bytes.toString("utf8", from, to);
    return this.inFile ? normalised(text) : text;
  }

  private find(bytes: Buffer, from: number, ending: string, what: string): number {
    const end = bytes.indexOf(ending, from, "latin1");
    if (end < 0 && this.window.isLast) throw new Malformed(`this ${what} is never closed by '${ending}'`);
    return end;
  }

  private instruction(bytes: Buffer, from: number): number {
    const end = this.find(bytes, from + 2, "?>", "processing instruction");
    if (end === CUT) return CUT;
    const [, target, data] = /^([^ \t\n]*)[ \t\n]*(.*)$/s.exec(this.decode(bytes, from + 2, end)) ?? [];
    this.mark = from;
    if (!isName(target)) throw new Malformed("a processing instruction must start with a name");
    if (target.toLowerCase() !== "xml") {
      this.writer.remark(this.writer.name(INSTRUCTION, target), data);
    } else if (this.stage === "start" && !this.elements.hasRoot) {
      this.stage = "prolog";
      this.parse.entities.allowsControls = /^version\s*=\s*["']1\.1["']/.test(data);
    } else {
      throw new Malformed("an XML declaration can only start the file; if these are several documents, split them");
    }
    return end + "?>".length;
  }

  /** A comment, a CDATA section or the document type. */
  private declaration(bytes: Buffer, from: number): number {
    if (startsWith(bytes, from, "<![CDATA[")) {
      if (this.elements.depth === 0) throw new Malformed("a CDATA section must be inside the root element");
      const end = this.find(bytes, from, "]]>", "CDATA section");
      if (end === CUT) return CUT;
      this.writer.appendText(this.decode(bytes, from + "<![CDATA[".length, end));
      return end + "]]>".length;
    }
    if (!startsWith(bytes, from, "<!--")) return this.doctype(bytes, from);
    const start = from + "<!--".length;
    const end = this.find(bytes, start, "-->", "comment");
    if (end === CUT) return CUT;
    const dashes = bytes.indexOf("--", start, "latin1");
    if (dashes < end) this.fail(dashes, "'--' cannot stand inside a comment");
    this.writer.remark(this.writer.name(COMMENT), this.decode(bytes, start, end));
    return end + "-->".length;
  }

  private doctype(bytes: Buffer, from: number): number {
    if (!startsWith(bytes, from, "<!DOCTYPE") && !startsWith(bytes, from, "<!doctype")) {
      throw new Malformed("'<!' must start a comment, a CDATA section or a DOCTYPE");
    }
    if (this.stage === "typed" || this.elements.hasRoot) {
      throw new Malformed("a DOCTYPE can only stand once, before the root element");
    }
    const end = doctypeEnd(bytes, from);
    if (end === CUT && this.window.isLast) throw new Malformed("this DOCTYPE is never closed");
    if (end === CUT) return CUT;
    this.stage = "typed";
    this.decode(bytes, from, end);
    this.parse.doctype.read(bytes.toString("utf8", from, end));
    return end;
  }
}
