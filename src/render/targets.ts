// Text cannot pass for a target: JSON escapes its quotes, and XML its angle brackets.
const PINNED = /((?:,"(?:target|pinnedTarget)":"| (?:target|pinnedTarget)="(?<=<value [^>]*))[^"@]*)@\w+/g;
const JSON_TARGET = /,"(?:target|pinnedTarget)":"[^"]*"/g;

/** Whether the values in an answer of this type show their targets. */
export const showsTargets = (mediaType: string): boolean => /(?:json|\/xml)$/.test(mediaType);

/** A list of extracted values without the versions in its targets, which differ even where nothing else does. */
export const withoutPins = (written: string): string => written.replace(PINNED, "$1");

export const withoutTargets = (json: string): string => json.replace(JSON_TARGET, "");
