const ODF = "urn:oasis:names:tc:opendocument:xmlns";

export const PREFIXES = {
  [`${ODF}:office:1.0`]: "office",
  [`${ODF}:style:1.0`]: "style",
  [`${ODF}:text:1.0`]: "text",
  [`${ODF}:table:1.0`]: "table",
  [`${ODF}:drawing:1.0`]: "draw",
  [`${ODF}:svg-compatible:1.0`]: "svg",
  [`${ODF}:xsl-fo-compatible:1.0`]: "fo",
  [`${ODF}:manifest:1.0`]: "manifest",
  "http://www.w3.org/1999/xlink": "xlink",
  "http://purl.org/dc/elements/1.1/": "dc",
  "urn:org:documentfoundation:names:experimental:office:xmlns:loext:1.0": "loext",
  "urn:openoffice:names:experimental:ooo-ms-interop:xmlns:field:1.0": "field",
};
