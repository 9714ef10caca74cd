/** As CSV writes a field, SQL a name and a formula a text: in quotes, with its own doubled. */
export const inQuotes = (text: string): string => `"${text.replaceAll('"', '""')}"`;
