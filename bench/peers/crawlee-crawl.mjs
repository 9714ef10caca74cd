// Crawlee as it comes, with Cheerio and its storage in memory. It keeps no pages and writes nothing.
import { CheerioCrawler, Configuration, LogLevel } from "@crawlee/cheerio";

const [start, concurrency] = process.argv.slice(2);
const began = performance.now();
const records = [];
const crawler = new CheerioCrawler(
  {
    minConcurrency: Number(concurrency),
    maxConcurrency: Number(concurrency),
    async requestHandler({ $, enqueueLinks }) {
      if ($(".price").length > 0) records.push({ name: $("h1").text(), price: $(".price").text() });
      await enqueueLinks();
    },
  },
  new Configuration({ persistStorage: false, logLevel: LogLevel.OFF }),
);
crawler.log.setLevel(LogLevel.OFF);
await crawler.run([start]);
const peakMb = process.resourceUsage().maxRSS / 1024;
console.log(JSON.stringify({ ms: performance.now() - began, result: records.length, peakMb }));
