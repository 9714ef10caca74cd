import fc from "fast-check";
import { expect, test } from "vitest";
import { openOle } from "../../../src/formats/containers/ole.ts";
import { bufferSource } from "../../../src/model/bytes.ts";
import { compoundFile } from "../../support/compound-files.ts";
import { expectToSurviveMutations } from "../../support/mutations.ts";

const pattern = (size) => Buffer.from(Uint32Array.from({ length: size / 4 + 1 }, (_, i) => i).buffer, 0, size);
const STREAMS = { Empty: pattern(0), Small: pattern(4095), Large: pattern(4096), "Pool/Inner": pattern(9001) };
const open = (bytes) => openOle(bufferSource(bytes));
const whole = (stream) => stream.read(0, stream.size);

test("lists a storage's own names and finds them in any case", () => {
  const root = open(compoundFile(STREAMS));
  expect(root.names).toEqual(expect.arrayContaining(["Empty", "Small", "Large", "Pool"]));
  expect(root.stream("Inner")).toBeUndefined();
  expect(root.stream("Pool")).toBeUndefined();
  expect(whole(root.storage("POOL").stream("inner"))).toEqual(STREAMS["Pool/Inner"]);
});

test("reads any slice of small and large streams", () => {
  const root = open(compoundFile(STREAMS));
  const slices = fc.property(fc.constantFrom("Empty", "Small", "Large"), fc.nat(5000), fc.nat(5000), (name, from, to) =>
    root.stream(name).read(from, to).equals(STREAMS[name].subarray(from, to)),
  );
  fc.assert(slices, { seed: 1 });
});

test("reads the end of a file whose FAT outgrows the header, and little else", () => {
  const content = pattern(8_000_000);
  const file = bufferSource(compoundFile({ Big: content }));
  let bytesRead = 0;
  function read(start, end) {
    bytesRead += end - start;
    return file.read(start, end);
  }
  expect(openOle({ size: file.size, read }).stream("Big").read(7_999_000, 9e6)).toEqual(content.subarray(7_999_000));
  expect(bytesRead).toBeLessThan(file.size / 100);
});

test("names a stream that loops or is cut short", () => {
  const bytes = compoundFile({ Large: pattern(20_000) });
  expect(() => whole(open(bytes.subarray(0, -6000)).stream("Large"))).toThrow(/"Large" is cut short/);
  const start = bytes.readUInt32LE(bytes.indexOf("Large", 0, "utf16le") + 116);
  bytes.writeUInt32LE(start, 512 * (1 + bytes.readUInt32LE(76)) + 4 * (start + 3));
  expect(() => whole(open(bytes).stream("Large"))).toThrow(/"Large" run in a circle/);
});

test("survives mutations", () =>
  expectToSurviveMutations(
    compoundFile({ Small: pattern(200), Large: pattern(4096), "Pool/Inner": pattern(70) }),
    (bytes) => {
      const root = open(bytes);
      for (const storage of [root, root.storage("Pool")]) {
        for (const name of storage?.names ?? []) storage.stream(name)?.read(0, Infinity);
      }
    },
    2000,
  ));
