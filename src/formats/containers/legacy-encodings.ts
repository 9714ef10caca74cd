import { isUtf8 } from "node:buffer";
import { analyse } from "chardet";
import iconv from "iconv-lite";

const WESTERN = "windows-1252";

export interface Decoder {
  write(chunk: Buffer): string;
  end(): string | undefined;
}

export function decoderFor(encoding: string): Decoder {
  if (iconv.encodingExists(encoding as string)) return iconv.getDecoder(encoding, { stripBOM: false });
  const decoder = new TextDecoder(encoding);
  return { write: (chunk) => decoder.decode(chunk, { stream: true }), end: () => decoder.decode() };
}

const HIGH_BYTES = /[\xc2-\xdf][\x80-\xbf]|[\xe0-\xef][\x80-\xbf]{2}|[\xf0-\xf4][\x80-\xbf]{3}|[\x80-\xff]/g;

export function decodeMixed(chunk: Buffer): string {
  if (isUtf8(chunk)) return chunk.toString();
  return chunk.toString("latin1").replace(HIGH_BYTES, (sequence) => {
    const bytes = Buffer.from(sequence, "latin1");
    return isUtf8(bytes) ? bytes.toString() : iconv.decode(bytes, WESTERN);
  });
}

/**
 * Each candidate with the letters that its users write, commonest first in the list of candidates.
 * A candidate may serve several languages; a text is scored against the one that suits it best.
 */
const ALPHABETS: [encoding: string, languages: string[]][] = [
  [WESTERN, ["àâçéèêëîïôùûüœ", "äöüßé", "áéíóúñüç", "áàâãçéêíóôõú", "àèéìòù", "åäöæøéü", "áéíóúýþæöð", "àçèéíïòóúü"]],
  ["windows-1250", ["ąćęłńóśźż", "áčďéěíňóřšťúůýž", "áäčďéíĺľňóôŕšťúýž", "áéíóöőúüű", "čćđšž", "ăâîşţ"]],
  ["windows-1254", ["çğıİöşüâ"]],
  ["iso-8859-2", ["ąćęłńóśźż", "áčďéěíňóřšťúůýž", "čćđšž"]],
  ["windows-1257", ["ąčęėįšųūž", "āčēģīķļņšūž", "äõöüšž"]],
  ["macintosh", ["àâçéèêëîïôùûüœ", "äöüßé", "áéíóúñüç", "áàâãçéêíóôõú", "åäöæøéü"]],
  ["cp850", ["àâçéèêëîïôùûü", "äöüßé", "áéíóúñüç", "áàâãçéêíóôõú", "åäöæøéü"]],
];

/** Other scripts, each with its commonest letters. Text in the right encoding is mostly made of those. */
const SCRIPTS: [encoding: string, common: RegExp][] = [
  ["windows-1251", /[оеаинтсрвлкмдпуяыьгзбчйії]/],
  ["koi8-r", /[оеаинтсрвлкмдпуяыьгзбчй]/],
  ["cp866", /[оеаинтсрвлкмдпуяыьгзбчй]/],
  ["windows-1253", /[αοιετσνηυρπκμλςάέίόήύώ]/],
  ["windows-1255", /[יוהאלמרבתשנעםדחקכפ]/],
  ["windows-1256", /[اليمونرتبةعدسفهكقأح]/],
  ["windows-874", /[านรอกเงมยลวดทสตะปบคหจพั่้ีิ]/],
];

/** Multi-byte encodings, each with the two-byte codes of its everyday characters. */
const MULTI_BYTE: [encoding: string, everyday: (code: number) => boolean][] = [
  ["shift_jis", (code) => (code >= 0x8140 && code <= 0x8396) || (code >= 0x889f && code <= 0x9872)],
  ["euc-kr", (code) => code >= 0xb0a1 && code <= 0xc8fe && (code & 0xff) >= 0xa1],
  [
    "euc-jp",
    (code) => (code & 0xff) >= 0xa1 && ((code >= 0xa1a1 && code <= 0xa5f6) || (code >= 0xb0a1 && code <= 0xcfd3)),
  ],
  [
    "gbk",
    (code) => (code & 0xff) >= 0xa1 && ((code >= 0xa1a1 && code <= 0xa3fe) || (code >= 0xb0a1 && code <= 0xd7f9)),
  ],
  ["big5", (code) => code >= 0xa140 && code <= 0xc67e],
];

const isLetter = (character = "") => /\p{L}/u.test(character);
const isAsciiLetter = (character = "") => /[a-z]/i.test(character);
const isLower = (character = "") => /\p{Ll}/u.test(character);
const isUpper = (character = "") => /\p{Lu}/u.test(character);

/** Signs that stand beside words and numbers in any language. */
const EVERYDAY_SIGNS = /[€£¥§©®°±²³µ·«»¿¡ºª–—‘’‚“”„•…™×½¼¾´\u00a0]/;

/** The mean of `score` over the non-ASCII characters of a text. */
function meanScore(text: string, score: (character: string, before?: string, after?: string) => number): number {
  let sum = 0;
  let count = 0;
  for (const { 0: character, index } of text.matchAll(/[^\0-\x7f]/g)) {
    const [before, after] = [text[index - 1], text[index + 1]];
    count++;
    if (!isLetter(character) || /[µºª]/.test(character)) {
      const inWord = isLetter(before) && isLetter(after) && !/[’´–—·\u00a0]/.test(character);
      const glued = /[‚„…™«¿¡•]/.test(character) && isLetter(before) && character !== "…" && character !== "™";
      sum += EVERYDAY_SIGNS.test(character) && !inWord && !glued ? 0.9 : -1;
    } else {
      sum += isUpper(character) && isLower(before) ? -1 : score(character, before, after);
    }
  }
  return sum / Math.max(1, count);
}

const isAccented = (character = "") => character > "\x7f" && isLetter(character);

function alphabetScore(text: string, languages: string[]): number {
  const scores = languages.map((letters) =>
    meanScore(text, (character, before, after) => {
      if (isAccented(before) && isAccented(after)) return 0;
      return letters.includes(character) || letters.includes(character.toLowerCase()) ? 1 : 0.5;
    }),
  );
  return Math.max(...scores);
}

const scriptScore = (text: string, common: RegExp) =>
  meanScore(text, (character, before, after) => {
    if (isAsciiLetter(before) || isAsciiLetter(after)) return -1;
    if (!isLetter(before) && !isLetter(after)) return 0.3;
    if (!common.test(character.toLowerCase())) return 0.3;
    return isUpper(character) && isUpper(before) ? 0.85 : 1;
  });

function multiByteScore(sample: Buffer, encoding: string, everyday: (code: number) => boolean): number {
  if (iconv.decode(sample, encoding).slice(0, -1).includes("\ufffd")) return -1;
  let sum = 0;
  let count = 0;
  for (let at = 0; at < sample.length; at++) {
    if (sample[at] < 0x80) continue;
    count++;
    if (encoding === "shift_jis" && sample[at] >= 0xa1 && sample[at] <= 0xdf) {
      sum += 0.6; // Half-width katakana take one byte.
      continue;
    }
    // An accent inside a Latin word pairs up with the next letter, and so looks like a lone ideograph.
    const alone = !(sample[at - 1] >= 0x80 || sample[at - 2] >= 0x80 || sample[at + 2] >= 0x80);
    const inWord = alone && isAsciiLetter(String.fromCharCode(sample[at + 1] ?? 0));
    const code = (sample[at] << 8) | (sample[++at] ?? 0);
    sum += inWord ? 0 : everyday(code) ? 1.05 : 0.3;
  }
  return sum / Math.max(1, count);
}

/** chardet knows character frequencies, which is all that tells the multi-byte encodings apart when several fit. */
function frequencyBonus(sample: Buffer): Map<string, number> {
  const alias = (name: string) => (name === "GB18030" ? "gbk" : name.toLowerCase());
  return new Map(analyse(sample).map(({ name, confidence }) => [alias(name), confidence / 1000]));
}

const SCORED_BYTES = 1 << 14;
/** How much better than the one before it a candidate must score. */
const PRIOR_STEP = 0.003;

/** The likeliest encoding of text that is not UTF-8; undefined if it is mostly UTF-8 all the same. */
export function guessLegacyEncoding(whole: Buffer): string | undefined {
  const sequences = whole.toString("latin1").match(HIGH_BYTES) ?? [];
  const valid = sequences.filter((sequence) => sequence.length > 1).length;
  const utf8Lines = whole
    .toString("latin1")
    .split("\n")
    .filter((line) => isUtf8(Buffer.from(line, "latin1")));
  if (valid > (sequences.length - valid) * 2 || (utf8Lines.length > 0 && valid * 2 >= sequences.length))
    return undefined;

  const sample = whole.subarray(0, SCORED_BYTES);
  const bonus = frequencyBonus(sample);
  const decode = (encoding: string) => iconv.decode(sample, encoding);
  const scores: [string, number][] = [
    ...ALPHABETS.map(([name, languages]): [string, number] => [name, alphabetScore(decode(name), languages)]),
    ...SCRIPTS.map(([name, common]): [string, number] => [name, scriptScore(decode(name), common)]),
    ...MULTI_BYTE.map(([name, everyday]): [string, number] => [
      name,
      multiByteScore(sample, name, everyday) + (bonus.get(name) ?? 0),
    ]),
  ];
  // A few letters say little, so the fewer there are, the more Windows-1252 is presumed.
  const presumption = 0.03 + 0.4 / sequences.length;
  const weighed = scores.map(([name, score], rank) => ({
    name,
    score: score - rank * PRIOR_STEP + (name === WESTERN ? presumption : 0),
  }));
  return weighed.reduce((best, next) => (next.score > best.score ? next : best)).name;
}
