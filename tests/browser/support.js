// A browser, a static host and the programs under test. YONABE_BIN names their folder, and
// YONABE_BROWSER=firefox takes Firefox in place of Chromium.

import { execFileSync, spawn } from "node:child_process";
import fs from "node:fs";
import http from "node:http";
import os from "node:os";
import path from "node:path";
import readline from "node:readline";

import { chromium, firefox } from "playwright-core";

/** Only a test that is failing waits this long, even on a busy machine. */
const PATIENCE_MILLISECONDS = 120000;

// A daemon of the tests' must not ask this machine to stay awake.
process.env.DBUS_SYSTEM_BUS_ADDRESS = "disabled:";

const programs = path.resolve(process.env.YONABE_BIN ?? "target/debug");
export const program = (name) => path.join(programs, name);

export function folder() {
  const dir = fs.mkdtempSync(path.join(os.tmpdir(), "yonabe-"));
  process.on("exit", () => fs.rmSync(dir, { recursive: true, force: true }));
  return dir;
}

export const yonabe = (dir, ...words) =>
  execFileSync(program("yonabe"), [...words, "--dir", dir], { encoding: "utf8", stdio: "pipe" });

/** A child process, with `ask(text, start)` for the next line that begins with `start`. */
export function converse(name, words = []) {
  const child = spawn(program(name), words, { stdio: ["pipe", "pipe", "ignore"] });
  const lines = readline.createInterface(child.stdout)[Symbol.asyncIterator]();
  const ask = async (text, start) => {
    if (text) child.stdin.write(`${text}\n`);
    const heard = [];
    while (!heard.at(-1)?.startsWith(start)) {
      const { value, done } = await lines.next();
      if (done) throw new Error(`${name} ended without saying ${start}`);
      heard.push(value);
    }
    return heard;
  };
  return { ask, close: () => child.kill() };
}

export async function until(holds) {
  for (const end = Date.now() + PATIENCE_MILLISECONDS; !(await holds()); await new Promise((resolve) => setTimeout(resolve, 50))) {
    if (Date.now() > end) throw new Error(`it never came true that ${holds}`);
  }
}

export const isFirefox = process.env.YONABE_BROWSER === "firefox";

const onPath = (...names) =>
  process.env.PATH.split(path.delimiter).flatMap((dir) => names.map((name) => path.join(dir, name))).find((it) => fs.existsSync(it));

export function launch() {
  if (isFirefox) {
    // The panel that opens after a download would take the keyboard from the page.
    const firefoxUserPrefs = { "browser.download.alwaysOpenPanel": false, "browser.download.panel.shown": true };
    // This channel drives a stock Firefox, through WebDriver BiDi.
    return firefox.launch({ channel: "moz-firefox", executablePath: process.env.FIREFOX ?? onPath("firefox-esr", "firefox"), firefoxUserPrefs });
  }
  // The shell draws no window around each tab, which would cost more than most tests do.
  const executablePath = process.env.CHROMIUM ?? onPath("chromium-headless-shell") ?? onPath("chromium");
  return chromium.launch({ executablePath, args: ["--disable-gpu", "--disable-quic"] });
}

/** A tab in a new profile. Its `problems` are its uncaught errors and what it logged as errors. */
export async function tab(browser, options = {}) {
  const page = await (await browser.newContext({ locale: "en-GB", ...options })).newPage();
  page.context().setDefaultTimeout(PATIENCE_MILLISECONDS);
  page.problems = [];
  page.on("pageerror", (error) => page.problems.push(String(error)));
  page.on("console", (message) => message.type() === "error" && page.problems.push(message.text()));
  return page;
}

const TYPES = { ".html": "text/html", ".js": "text/javascript", ".css": "text/css" };

/**
 * Serves `dir` under a sub-path, uncompressed, and lets everything be cached for `maxAge` seconds.
 * `bytes` counts what it sends. `tamper(name, contents)` may change a file, or give in its place a
 * status, or a function that does as it likes with the response.
 */
export async function host(dir, { isolated = false, maxAge = 3600, prefix = "/someone/shogi/" } = {}) {
  const state = { bytes: 0, tamper: (_, contents) => contents };
  const server = http.createServer((request, response) => {
    const { pathname } = new URL(request.url, "http://localhost");
    const name = pathname.slice(prefix.length).replace(/(^|\/)$/, "$1index.html");
    const file = path.join(dir, name);
    const found = pathname.startsWith(prefix) && fs.existsSync(file);
    const body = found ? state.tamper(name, fs.readFileSync(file)) : 404;
    if (typeof body === "number") return response.writeHead(body).end();
    response.setHeader("Content-Type", TYPES[path.extname(name)] ?? "application/octet-stream");
    response.setHeader("Cache-Control", `max-age=${maxAge}`);
    if (isolated) response.setHeader("Cross-Origin-Opener-Policy", "same-origin");
    if (isolated) response.setHeader("Cross-Origin-Embedder-Policy", "require-corp");
    if (typeof body === "function") return body(response);
    state.bytes += body.length;
    response.end(body);
  });
  await new Promise((resolve) => server.listen(0, "127.0.0.1", resolve));
  server.unref();
  return Object.assign(state, { url: `http://127.0.0.1:${server.address().port}${prefix}` });
}

/** A run that has only published the shipped net. */
export function publishedRun(...words) {
  const dir = folder();
  yonabe(dir, "run", "--generations", "0", "--listen", "off", ...words);
  return dir;
}
