// Usage: exceljs-load.mjs FILE. Loads the whole workbook, then takes the last ten rows of its first sheet.
import ExcelJS from "exceljs";

const start = performance.now();
const [sheet] = (await new ExcelJS.Workbook().xlsx.readFile(process.argv[2])).worksheets;
const cells = sheet.getRows(sheet.rowCount - 9, 10).flatMap((row) => row.values.slice(1));
const result = cells.map((cell) => (cell instanceof Date ? cell.toISOString().slice(0, 10) : cell));
console.log(JSON.stringify({ ms: performance.now() - start, result }));
