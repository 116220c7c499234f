/** What moves on the dashboards: the overview, local times and boards. */

import { Board } from "../../web/assets/board.js";
import { find } from "../../web/assets/dom.js";
import { parseSfen } from "../../web/assets/shogi.js";
import { showViewer } from "./viewer.js";

const POLL_MILLISECONDS = 2000;
const language = document.documentElement.lang === "ja" ? "ja" : "en";

function localiseTimes() {
  const locale = navigator.languages.find((it) => it.startsWith(language)) ?? language;
  const format = new Intl.DateTimeFormat(locale, { dateStyle: "medium", timeStyle: "short" });
  for (const time of document.querySelectorAll("time")) {
    const [start, end] = [new Date(time.dateTime), time.dataset.until];
    time.textContent = end ? format.formatRange(start, new Date(end)) : format.format(start);
  }
}

/** @param {string} stem That of a page of ours, which the server has escaped. */
async function fetchPage(stem) {
  const response = await fetch(language === "ja" ? `${stem}.ja.html` : `${stem}.html`);
  if (!response.ok) throw new Error(`HTTP ${response.status}`);
  return new DOMParser().parseFromString(await response.text(), "text/html");
}

/** @type {(page: Document) => string | null | undefined} */
const keyOf = (page) => page.querySelector("[data-key]")?.getAttribute("data-key");

/** Keeps the overview up to date. The whole of it is fetched only when its key changes. */
async function follow() {
  try {
    if (!document.hidden) {
      const now = await fetchPage("now");
      if (keyOf(now) === keyOf(document)) {
        find("now", HTMLElement).replaceChildren(...now.body.childNodes);
      } else {
        const main = (await fetchPage("index")).querySelector("main");
        document.querySelector("main")?.replaceChildren(...(main?.childNodes ?? []));
        localiseTimes();
      }
      find("offline", HTMLElement).hidden = true;
    }
  } catch {
    find("offline", HTMLElement).hidden = false;
  }
  setTimeout(follow, POLL_MILLISECONDS);
}

localiseTimes();
document.querySelectorAll(".unscripted").forEach((notice) => notice.remove());
if (document.querySelector("[data-live]")) setTimeout(follow, POLL_MILLISECONDS);
for (const root of document.querySelectorAll("div")) {
  if (root.id === "viewer") showViewer(root, language);
  else if (root.dataset.sfen) new Board(root).show({ position: parseSfen(root.dataset.sfen), language });
}
