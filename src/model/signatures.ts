import { createHmac } from "node:crypto";

const SIGNATURE_LENGTH = 32;

/** One spelling for every way of writing an address. `address` starts at the id. */
function canonical(address: string): string {
  const [path, query = ""] = address.split(/\?(.*)/s);
  const parameters = new URLSearchParams(query);
  parameters.sort();
  // Whether a slash is encoded matters; how any other character is written does not.
  const segments = path
    .split("/")
    .map((segment) => new URLSearchParams(`s=${segment.replace(/[+&]/g, encodeURIComponent)}`).get("s"));
  return JSON.stringify([segments, parameters.toString()]);
}

/** What proves that a link's holder may read this address. */
export const signatureFor = (link: { readonly link: string; readonly secret: string }, address: string): string =>
  `${link.link}.${createHmac("sha256", link.secret).update(canonical(address)).digest("base64url").slice(0, SIGNATURE_LENGTH)}`;

export const withParameters = (address: string, parameters: string): string =>
  parameters === "" ? address : `${address}${address.includes("?") ? "&" : "?"}${parameters}`;
