// The first screen of real quick runs, which is never reloaded: nights, and trouble coming and going.

import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import http from "node:http";
import path from "node:path";
import { test } from "node:test";

import { configure, open, QUICK, started } from "./dashboards-support.js";
import { folder, program, publishedRun, until, yonabe } from "./support.js";

const status = (dir) => JSON.parse(yonabe(dir, "status", "--json"));
const night = (dir, ...words) => yonabe(dir, "run", ...QUICK, "--generations", "1", ...words);
const watch = async (dir) => open(await started(dir, "serve"));
const sql = (dir, text) => execFileSync("sqlite3", ["-cmd", ".timeout 10000", path.join(dir, "catalogue.sqlite"), text], { encoding: "utf8" });
const shown = (elo, error) => `${elo < 0 ? "−" : "+"}${Math.abs(elo).toFixed()} ± ${error.toFixed()}`;
const see = (page, selector, hasText) => page.locator(selector, { hasText }).waitFor();

/** @type {(name: string, text: string) => string} */
function file(name, text) {
  const full = path.join(folder(), name);
  fs.writeFileSync(full, text);
  return full;
}

/** Settings under which every candidate is the shipped net. */
function shippedTrainer() {
  const shipped = path.resolve("engine/shipped.nnue");
  return `train.command = "sh ${file("train.sh", `cp ${shipped} "$(dirname "$1")/output.bin"`)}"\n`;
}

/** Waits until the page lists these problems and no other. `status` and the metrics must agree. */
async function lists(page, dir, subjects) {
  const listed = () => page.$$eval("#problems li", (all) => all.map((it) => it.dataset.subject));
  await until(async () => String(await listed()) === String(subjects)).catch(async () => assert.deepEqual(await listed(), subjects));
  assert.deepEqual(status(dir).problems.map((it) => it.subject), subjects);
  const metrics = await (await fetch(`${page.url()}metrics`)).text();
  assert.deepEqual([...metrics.matchAll(/problems\{subject="(\w+)"} 1/g)].map((it) => it[1]), subjects);
  assert.equal(await page.locator("#problems li:has(time):has(pre):has(p)").count(), subjects.length);
  if (subjects.length > 0) assert.equal(await page.locator(".calm").count(), 0);
}

/** A daemon whose window is half a day away, so that it only minds its settings and publishes. */
async function idleDaemon(context, dir, settings = "") {
  const hour = (later) => `${String((new Date().getUTCHours() + later) % 24).padStart(2, "0")}:00`;
  const schedule = `schedule = { zone = "UTC", windows = [{ start = "${hour(12)}", end = "${hour(13)}" }] }\n`;
  const edit = (text) => configure(dir, schedule + text);
  edit(settings);
  const child = spawn(program("yonabe"), ["run", ...QUICK, "--dir", dir], { stdio: "ignore" });
  context.after(() => child.kill());
  await until(() => status(dir).daemon.state === "waiting");
  return { child, edit };
}

/** A webhook for the daemons that start from now on. It keeps what it hears, and answers with `status`. */
async function webhook(status) {
  const hook = { heard: "" };
  const server = http.createServer((request, response) => {
    request.on("data", (text) => (hook.heard += text)).on("end", () => response.writeHead(status).end());
  });
  await once(server.listen(0, "127.0.0.1").unref(), "listening");
  const { port } = server.address();
  process.env[`HOOK_${port}`] = `http://127.0.0.1:${port}/`;
  return Object.assign(hook, { setting: `publish.webhook = "\${HOOK_${port}}"\n` });
}

test("a night that gains waits for approval and goes live, and the next night has no gain", async (context) => {
  const dir = folder();
  const settings = `${shippedTrainer()}publish.approval = true\npublish.targets = [{ name = "pages", directory = "${folder()}" }]\n`;
  // As small as `--quick`, which would cap the gate too soon to be sure of a promotion.
  configure(dir, `${settings}generation.games = 4\nselfplay = { nodes = 200, sampled_share = 0.1 }\ngate = { nodes = 200, visitor_nodes = 400 }`);
  const page = await watch(dir);
  await see(page, "h1", "The run has not begun");

  yonabe(dir, "run", "--from-scratch", "--generations", "1", "--listen", "off");
  const { generations, promotions, elo, elo_error: error } = status(dir).night;
  assert.deepEqual([generations, promotions], [1, 1]);
  await see(page, "h1", `Last night: ${shown(elo, error)} Elo`);
  await lists(page, dir, ["approval"]);
  assert.doesNotMatch(await page.textContent("main"), /live on/);
  yonabe(dir, "publish");
  await lists(page, dir, []);
  await see(page, "#story", "went live on “pages”");

  night(dir);
  await see(page, "h1", "Last night: no gain");
  assert.match(await page.textContent("header"), /nothing new went live.*Nothing is wrong/);
  assert.doesNotMatch(await page.textContent("header"), /Elo/);
  // The second night may have played more games between the first one's champions.
  const gain = shown(...sql(dir, "SELECT elo, elo_error FROM nights WHERE number = 1").split("|").map(Number));
  const gains = async () => (await page.locator("#nights td:last-child").allTextContents()).join().replaceAll("\u00a0", " ");
  await until(async () => (await gains()) === `–,${gain}`);
  await page.click("#language");
  await see(page, "h1", "昨夜：向上なし");

  const hook = await webhook(204);
  configure(dir, settings + hook.setting);
  const third = spawn(program("yonabe"), ["run", ...QUICK, "--generations", "1", "--dir", dir], { stdio: "ignore" });
  context.after(() => third.kill());
  await once(third, "exit");
  assert.match(hook.heard, /night 3 is over: 1 generation \(1 (rejected|undecided)\); the champion is unchanged/);
});

test("a first start that fails says so until one works", async () => {
  const dir = folder();
  configure(dir, "thread = 2");
  const page = await watch(dir);
  await see(page, "h1", "The run cannot start");
  configure(dir, "");
  assert.throws(() => night(dir, "--teacher", "no-such-engine"));
  await see(page, "h1", "The first start failed");
  await see(page, "#problems", "no-such-engine");
  yonabe(dir, "run", ...QUICK, "--generations", "0");
  await lists(page, dir, []);
});

test("refused settings, an edit that needs a restart, and a kill", async (context) => {
  const dir = publishedRun();
  const [page, daemon] = [await watch(dir), await idleDaemon(context, dir)];
  for (const [text, subject] of [["thread = 2", "settings"], ["gate.nodes = 0", "settings"], ["low_priority = false", "restart"]]) {
    daemon.edit(text);
    await lists(page, dir, [subject]);
    daemon.edit("");
    await lists(page, dir, []);
  }
  daemon.child.kill("SIGKILL");
  await lists(page, dir, ["killed"]);
  await idleDaemon(context, dir);
  await lists(page, dir, []);
});

test("a full disk", async () => {
  const dir = publishedRun();
  configure(dir, 'disk.min_free = "1000 PB"');
  const page = await open(await started(dir, "run", "--quick"));
  await lists(page, dir, ["disk"]);
  configure(dir, "");
  await lists(page, dir, []);
  yonabe(dir, "stop");
});

test("a mended target leaves the page, and does not hide a webhook that fails", async (context) => {
  const [dir, gone, sound, blocked] = [publishedRun(), await webhook(404), await webhook(204), file("www", "")];
  const [page, target] = [await watch(dir), `publish.targets = [{ name = "pages", directory = "${blocked}/shogi" }]\n`];
  const daemon = await idleDaemon(context, dir, target + gone.setting);
  await lists(page, dir, ["target", "webhook"]);
  fs.rmSync(blocked);
  yonabe(dir, "publish");
  await lists(page, dir, ["webhook"]);
  daemon.edit(target + sound.setting);
  await lists(page, dir, []);
});

test("a target that holds the owner's file", async () => {
  const [dir, owners] = [folder(), file("nn.bin", "the owner's")];
  configure(dir, 'train.shape = "kp256"');
  yonabe(dir, "run", "--generations", "0", "--listen", "off");
  configure(dir, `publish.targets = [{ name = "gui", directory = "${path.dirname(owners)}", weights = "nn.bin" }]`);
  const page = await watch(dir);
  assert.throws(() => yonabe(dir, "publish"));
  await lists(page, dir, ["held"]);
  fs.rmSync(owners);
  yonabe(dir, "publish");
  await lists(page, dir, []);
});

test("a teacher that crashes, a broken anchor, a report with no room and a bad file, but not a good one", async () => {
  const [dir, trainer] = [publishedRun(), shippedTrainer()];
  const page = await watch(dir);
  fs.mkdirSync(path.join(dir, "inbox"), { recursive: true });
  fs.writeFileSync(path.join(dir, "inbox/notes.txt"), "Dear diary");
  fs.writeFileSync(path.join(dir, "site/report"), "");
  configure(dir, `${trainer}publish.report = true\ngate.anchor_share = 1.0\ngate.anchors = [{ name = "far", command = "false", nodes = 100 }]`);
  // The teacher dies after 4,000 lines, and on one thread it is sent more.
  night(dir, "--threads", "1", "--teacher", `sh ${file("teacher.sh", `sed -u 4000q | ${program("yonabe-usi")}`)}`);
  await lists(page, dir, ["teacher", "anchor", "report", "inbox"]);

  ["inbox/failed/notes.txt", "site/report"].forEach((name) => fs.rmSync(path.join(dir, name)));
  yonabe(dir, "import", file("game.ki2", "▲７六歩 △３四歩 ▲２六歩"));
  configure(dir, `${trainer}publish.report = true`);
  night(dir, "--teacher", program("yonabe-usi"));
  await lists(page, dir, []);
});

test("a trainer that fails", async () => {
  const dir = publishedRun();
  const page = await watch(dir);
  configure(dir, 'retries = 1\ntrain.command = "false"');
  assert.throws(() => night(dir));
  await lists(page, dir, ["stopped", "trainer"]);
  configure(dir, shippedTrainer());
  night(dir);
  await lists(page, dir, []);
});

test("the troubles that no user can bring about at will", async () => {
  const dir = publishedRun();
  const page = await watch(dir);
  const rows = ["generation", "games", "site"].map((subject) => `('${subject}', '', unixepoch(), 'a cause')`);
  sql(dir, `INSERT INTO problems VALUES ${rows}`);
  await lists(page, dir, ["generation", "games", "site"]);
  configure(dir, shippedTrainer());
  night(dir);
  await lists(page, dir, []);
});
