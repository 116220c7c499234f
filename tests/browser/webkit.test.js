// A whole game in WebKit, which is Safari's engine. It needs WebKitGTK's WebDriver, and xvfb-run.

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import net from "node:net";
import path from "node:path";
import { test } from "node:test";

import { host, publishedRun, until } from "./support.js";

async function freePort() {
  const server = net.createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address();
  await once(server.close(), "close");
  return port;
}

/** Starts the browser, and gives a function that sends it a WebDriver command. */
async function startWebKit(t) {
  const port = await freePort();
  const driver = spawn("xvfb-run", ["-a", "WebKitWebDriver", `--port=${port}`], { detached: true, stdio: "ignore" });
  t.after(() => process.kill(-driver.pid));
  const send = async (command, body) => {
    const { value } = await (await fetch(`http://127.0.0.1:${port}/${command}`, { method: "POST", body: JSON.stringify(body) })).json();
    if (value?.error) throw new Error(`${command}: ${value.error} ${value.message}`);
    return value;
  };
  await until(() => fetch(`http://127.0.0.1:${port}/status`).catch(() => false));
  const { sessionId } = await send("session", { capabilities: {} });
  return (command, body = {}) => send(`session/${sessionId}/${command}`, body);
}

test("a whole game is played and reviewed in WebKit", async (t) => {
  const [send, { url }] = [await startWebKit(t), await host(path.join(publishedRun(), "site"))];
  const all = (value) => send("elements", { using: "css selector", value });
  // Asking for handles would fail whenever the page redraws a match at that moment.
  const has = (selector) => send("execute/sync", { script: "return document.querySelector(arguments[0]) !== null", args: [selector] });
  const text = (id) => send("execute/sync", { script: `return document.getElementById("${id}").textContent`, args: [] });
  const reaches = (selector) => until(() => has(selector));
  const clickOnce = async (selector, index) => {
    const found = await all(selector);
    await send(`element/${Object.values(found[index % found.length])[0]}/click`);
    return true;
  };
  const unlessRedrawn = (error) => (/stale element/.test(error.message) ? false : Promise.reject(error));
  const click = (selector, index = 0) => until(() => clickOnce(selector, index).catch(unlessRedrawn));
  const pause = () => new Promise((resolve) => setTimeout(resolve, 450));

  await send("url", { url });
  await reaches("body[data-state=playing]");
  await click("#new");
  await pause();
  await click("#opponent [value=club]");
  await click("#setup .main");
  await until(async () => /club/.test(await text("level")));
  for (let turn = 0; ; turn++) {
    await reaches("body:is([data-state=playing], [data-state=over])");
    if (await has("body[data-state=over]")) break;
    await click("#board .movable, .stand button:enabled", 7 * turn);
    await click("#board .target", 7 * turn);
    if (await has(".choice:not([hidden])")) await pause().then(() => click(".choice button"));
  }
  assert.equal(await text("status"), "You lose by checkmate");
  await click("#next-mistake");
  await reaches(".arrows .played");
});
