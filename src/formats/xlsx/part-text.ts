import { partEncoding } from "../containers/part-encoding.ts";

const DECLARATION_BYTES = 128;

async function transcoderFor(head: Buffer): Promise<((piece: Buffer) => Buffer) | undefined> {
  const marked = partEncoding(head);
  if (marked !== "utf-8") {
    const decoder = new TextDecoder(marked);
    return (piece) => Buffer.from(decoder.decode(piece, { stream: true }));
  }
  // The format allows only UTF-8 and UTF-16, but spreadsheets honour a declared code page too.
  const declaration = /^<\?xml[^>]*encoding=["']((?:iso-8859|windows)-\d+|gbk|gb2312|big5|shift_jis|euc-kr)["']/i;
  const declared = declaration.exec(head.toString("latin1", 0, DECLARATION_BYTES))?.[1];
  if (!declared) return undefined;
  const { default: iconv } = await import("iconv-lite");
  const decoder = iconv.getDecoder(iconv.encodingExists(declared) ? declared : "windows-1252");
  return (piece) => Buffer.from(decoder.write(piece));
}

/** The pieces of an XML part as UTF-8. The first must hold the part's declaration. */
export async function* partText(pieces: AsyncIterable<Buffer>): AsyncGenerator<Buffer> {
  let transcode: ((piece: Buffer) => Buffer) | undefined;
  let first = true;
  for await (const piece of pieces) {
    if (first) transcode = await transcoderFor(piece);
    first = false;
    yield transcode ? transcode(piece) : piece;
  }
}
