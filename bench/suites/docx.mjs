// A paragraph near the end of a long Word document, against mammoth.
import { peer, race, timed, unseen, withLocus } from "../harness.mjs";
import { reportDocx } from "../inputs/docx.mjs";

const PARAGRAPHS = 20_000;
const WANTED = 19_950;

export default async function docx() {
  const file = await reportDocx(PARAGRAPHS);
  const mammoth = (number) => peer("mammoth.mjs", file, String(number));
  await race("a paragraph, from an unseen file", {
    ours: () => unseen(file, `text/${WANTED}`),
    theirs: () => mammoth(WANTED),
    atLeast: 3,
  });
  await withLocus(async (locus) => {
    await locus.register("input", file);
    await locus.values("/input/text/1");
    // Each run asks for another paragraph, so that no answer is cached.
    let number = WANTED;
    await race("a paragraph, later and uncached", {
      ours: () => timed(() => locus.values(`/input/text/${++number}`)),
      theirs: () => mammoth(number),
    });
  });
}
