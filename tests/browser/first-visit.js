// How long a first visit takes to become playable in Chromium, at 10 Mbit/s with 40 ms round trips,
// over HTTP/1.1 with no compression.
// node tests/browser/first-visit.js

import path from "node:path";

import { host, launch, publishedRun, tab } from "./support.js";

const [browser, server] = [await launch(), await host(path.join(publishedRun(), "site"))];
// The host holds the files back, since the browser's own throttling does not reach workers.
let busyUntil = 0;
let bytes = 0;
server.tamper = (_, contents) => (response) => {
  bytes += contents.length;
  busyUntil = Math.max(busyUntil, performance.now() + 40) + (8 * contents.length) / 10000;
  setTimeout(() => response.end(contents), busyUntil - performance.now());
};
for (let visit = 0; visit < 5; visit++) {
  const page = await tab(browser);
  bytes = 0;
  await page.goto(server.url);
  await page.waitForSelector(".movable");
  console.log(`playable after ${Math.round(await page.evaluate(() => performance.now()))} ms and ${bytes} bytes`);
  await page.context().close();
}
await browser.close();
