// Chromium, a static host and the programs under test. YONABE_BIN names their folder.

import { execFileSync, spawn } from "node:child_process";
import fs from "node:fs";
import http from "node:http";
import os from "node:os";
import path from "node:path";
import readline from "node:readline";

import { chromium } from "playwright-core";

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

export function launch() {
  const places = process.env.PATH.split(path.delimiter).map((dir) => path.join(dir, "chromium"));
  const executablePath = process.env.CHROMIUM ?? places.find((place) => fs.existsSync(place));
  return chromium.launch({ executablePath, args: ["--disable-gpu", "--disable-quic"] });
}

/** A tab whose `problems` are its uncaught errors and what it logged as errors. */
export async function tab(browser, options = {}) {
  const page = await (await browser.newContext({ locale: "en-GB", ...options })).newPage();
  page.problems = [];
  page.on("pageerror", (error) => page.problems.push(String(error)));
  page.on("console", (message) => message.type() === "error" && page.problems.push(message.text()));
  return page;
}

const TYPES = { ".html": "text/html", ".js": "text/javascript", ".css": "text/css" };

/**
 * Serves `dir` under a sub-path, uncompressed, and lets everything be cached for an hour. `bytes`
 * counts what it sends, and `tamper(name, contents)` may change a file or give a status instead.
 */
export async function host(dir, { isolated = false } = {}) {
  const prefix = "/someone/shogi/";
  const state = { bytes: 0, tamper: (_, contents) => contents };
  const server = http.createServer((request, response) => {
    const { pathname } = new URL(request.url, "http://localhost");
    const name = pathname.slice(prefix.length).replace(/(^|\/)$/, "$1index.html");
    const file = path.join(dir, name);
    const found = pathname.startsWith(prefix) && fs.existsSync(file);
    const body = found ? state.tamper(name, fs.readFileSync(file)) : 404;
    if (typeof body === "number") return response.writeHead(body).end();
    state.bytes += body.length;
    response.setHeader("Content-Type", TYPES[path.extname(name)] ?? "application/octet-stream");
    response.setHeader("Cache-Control", "max-age=3600");
    if (isolated) response.setHeader("Cross-Origin-Opener-Policy", "same-origin");
    if (isolated) response.setHeader("Cross-Origin-Embedder-Policy", "require-corp");
    response.end(body);
  });
  await new Promise((resolve) => server.listen(0, "127.0.0.1", resolve));
  server.unref();
  return Object.assign(state, { url: `http://127.0.0.1:${server.address().port}${prefix}` });
}

/** A run that has only published the shipped net. */
export function publishedRun() {
  const dir = folder();
  yonabe(dir, "run", "--generations", "0", "--listen", "off");
  return dir;
}
