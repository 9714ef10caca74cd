/** The characters of names: XML 1.0, fifth edition, section 2.3. For patterns with the `u` flag. */
const START =
  "A-Z_a-z\\xC0-\\xD6\\xD8-\\xF6\\xF8-\\u02FF\\u0370-\\u037D\\u037F-\\u1FFF\\u200C-\\u200D\\u2070-\\u218F" +
  "\\u2C00-\\u2FEF\\u3001-\\uD7FF\\uF900-\\uFDCF\\uFDF0-\\uFFFD\\u{10000}-\\u{EFFFF}";
const REST = `\\u0300-\\u036F${START}\\-.0-9\\xB7\\u203F\\u2040`;

export const NAME = `[:${START}][${REST}:]*`;
const NO_COLON_NAME = `[${START}][${REST}]*`;

const WHOLE_NAME = new RegExp(`^${NAME}$`, "u");
const QUALIFIED_NAME = new RegExp(`^${NO_COLON_NAME}(?::${NO_COLON_NAME})?$`, "u");

export const isName = (text: string): boolean => WHOLE_NAME.test(text);

/** Whether XPath can spell the name. */
export const isQualifiedName = (text: string): boolean => QUALIFIED_NAME.test(text);

export const isBlank = (text: string): boolean => !/[^ \t\r\n]/.test(text);
