// Playing on the play page: by touch, mouse and keyboard, on screens of every shape.

import assert from "node:assert/strict";
import { test } from "node:test";

import { host, isFirefox } from "../support.js";
import { PHONE, answer, arrows, focused, move, moves, newTab, place, plies, resign, resumed, savedKif, site, state, status, visit } from "./visitor.js";

const needsChromium = (what) => ({ skip: isFirefox && `Firefox's WebDriver BiDi has no ${what}` });

async function keys(page, names) {
  for (const name of names.trim().split(" ")) await page.keyboard.press(/^(Up|Down|Left|Right)$/.test(name) ? `Arrow${name}` : name);
}

async function centre(locator) {
  const { x, y, width, height } = await locator.boundingBox();
  return [x + width / 2, y + height / 2];
}

for (const isolated of [false, true]) {
  test(`a whole game is played by ${isolated ? "mouse, with" : "touch, without"} isolation`, isolated ? {} : needsChromium("touch"), async () => {
    const [page, server] = [await newTab(isolated ? {} : PHONE), await host(site, { isolated })];
    await page.addInitScript(() => Object.defineProperty(navigator, "hardwareConcurrency", { value: 3 }));
    const press = async (locator) => (isolated ? page.mouse.click(...(await centre(locator))) : page.touchscreen.tap(...(await centre(locator))));
    await page.goto(server.url);
    await state(page, "playing");
    assert.match(await page.textContent("#net"), isolated ? /threads 2/ : /threads 1/);

    await page.click("#new");
    await page.press(`[name=side][value=${isolated ? "w" : "b"}]`, "Space");
    await page.selectOption("#opponent", "club");
    await answer(page, "#setup .main");
    await page.waitForSelector("#level:has-text('club')");
    for (let turn = 0; await state(page, "playing", "over").then(() => page.isVisible("#resign")); turn++) {
      for (const choices of ["#board .movable, .stand button:enabled", "#board .target"]) {
        const all = page.locator(choices);
        await press(all.nth((7 * turn) % (await all.count())));
      }
      if (await page.isVisible(".choice")) await keys(page, "Enter");
    }
    assert.equal(await status(page), "You lose by checkmate");
    const [kif, count] = [await savedKif(page), (await moves(page)).length];
    assert.match(kif, new RegExp(`\\n +${count} .+\\n +${count + 1} 詰み\\n$`));
    assert.deepEqual(page.problems, []);
  });
}

test("the keyboard moves, stays in the promotion question, and reaches the piece stand", async () => {
  const page = await resumed("7g7f 3c3d");
  await page.focus("#language");
  await keys(page, "Tab Up Left Left Left Enter");
  assert.deepEqual(await page.$$eval(".target", (all) => all.map((it) => it.dataset.place)), ["2b", "3c", "4d", "5e", "6f", "7g"]);
  await keys(page, `${"Up Right ".repeat(6)}Enter Tab Tab Shift+Tab`);
  assert.equal(await focused(page), "8h2b");
  await keys(page, `Escape Enter ${"Up Right ".repeat(6)}Enter Enter`);
  await plies(page, 4);
  await keys(page, "Down ".repeat(8));
  assert.equal(await focused(page), "B*");
  await keys(page, "Enter Enter");
  await plies(page, 6);
  const played = await moves(page);
  assert.deepEqual([played[2], played[4].slice(0, 3)], ["☗B88x22+", "☗B*"]);
});

test("the focus is kept after Undo, at the ends of the move list, and after Resign", async () => {
  const page = await resumed("7g7f 3c3d");
  for (const id of ["back", "forward", "undo"]) {
    await page.focus(`#${id}`);
    await keys(page, "Enter Enter Enter");
    assert.equal(await focused(page), id);
  }
  assert.deepEqual(await moves(page), []);
  await move(page, "7g7f");
  await plies(page, 2);
  await page.focus("#moves [aria-current]");
  await keys(page, "Home Up");
  assert.equal(await page.evaluate(() => document.activeElement.textContent), "Start");
  await keys(page, "End Down");
  await resign(page);
  assert.equal(await focused(page), "status");
});

test("the second tap of a double tap answers no question", async () => {
  const page = await resumed("7g7f 3c3d");
  // Each tap lands where the first puts the answer.
  const doubleTap = (first, second) =>
    page.evaluate((selectors) => {
      for (const it of selectors) document.querySelector(it).dispatchEvent(new MouseEvent("click", { bubbles: true, cancelable: true, detail: 1 }));
    }, [first, second]);
  await doubleTap("#new", "#setup .main");
  assert.ok(await page.isVisible("#setup"));
  await keys(page, "Escape");
  await place(page, "8h").click();
  await doubleTap('[data-place="2b"]', '[data-move="8h2b"]');
  assert.equal((await moves(page)).length, 2);

  await page.waitForTimeout(450);
  await page.click('[data-move="8h2b+"]');
  await plies(page, 4);
  assert.equal((await moves(page))[2], "☗B88x22+");
});

test("a piece is dragged from the board or the stand, and goes back if it is let go elsewhere", async () => {
  const page = await resumed("7g7f 3c3d 8h2b+ 3a2b");
  await place(page, "2g").dragTo(place(page, "2d"));
  assert.deepEqual([(await moves(page)).length, await page.locator(".picked, .carried").count()], [4, 0]);
  await place(page, "B*").dragTo(place(page, "4e"));
  await plies(page, 6);
  assert.equal((await moves(page))[4], "☗B*45");

  // In another game, since the engine's reply may have been a check.
  const other = await resumed("7g7f 3c3d");
  await place(other, "1g").dragTo(place(other, "1f"));
  await plies(other, 4);
  assert.equal((await moves(other))[2], "☗P17-16");
});

test("each move makes a sound, unless that is turned off", needsChromium("audio device"), async () => {
  const page = await visit();
  await page.evaluate(() => {
    globalThis.sounds = 0;
    AudioBufferSourceNode.prototype.start = () => globalThis.sounds++;
  });
  await page.click("#flip");
  await move(page, "1g1f");
  await plies(page, 2);
  await page.uncheck("#sounds");
  await move(page, "9g9f");
  await plies(page, 4);
  assert.equal(await page.evaluate(() => globalThis.sounds), 2);
});

test("a handicap game is begun by the giver and saved as one, and the next game remembers the choices", async () => {
  const page = await visit({}, { locale: "ja" });
  await page.click("#new");
  await page.selectOption("#opponent", "7");
  await page.selectOption("#handicap", { label: "二枚落ち" });
  await answer(page, "#setup .main");
  await plies(page, 1);
  await resign(page);
  assert.match(await savedKif(page), /手合割：二枚落ち\n下手：あなた\n上手：yonabe \(レベル7\)\n手数.*\n {3}1 .*\n {3}2 投了\n$/);

  assert.equal(await page.textContent("#next"), "次は「レベル6」");
  await page.click("#next");
  await page.waitForSelector("#level:has-text('レベル6 · 二枚落ち')");
  await page.click("#new");
  await page.press("[name=side][value=w]", "Space");
  await answer(page, "#setup .main");
  await page.waitForSelector("#moves button:only-child");
  await page.reload();
  await state(page, "playing");
  await page.click("#new");
  assert.deepEqual([await page.inputValue("#opponent"), await page.isChecked("[name=side][value=w]")], ["6", true]);
});

test("the giver of a handicap may declare with fewer points", async () => {
  const page = await resumed("", { start: "K8/+R+B7/GGSS+N+N+L+L1/9/9/9/+p+p+p+p+p+p3/ggss5/7k1 w 9P2n2l3p 1", side: "w", opponent: "3" });
  await page.click("#declare");
  await state(page, "over");
  assert.deepEqual([await status(page), await page.textContent("#next")], ["You win by an entering-king declaration", "Next: Level 4"]);
});

test("a hint is drawn on the board", async () => {
  const page = await resumed("7g7f 3c3d 2g2f 2b8h+");
  await page.click("#hint");
  await page.waitForSelector(".arrows g");
  assert.match(String(await arrows(page)), /^best \w\w8h$/);
});

test("repetition, perpetual check and a win are told apart", async () => {
  for (const [played, side, expected] of [
    ["5i5h 5a5b 5h5i 5b5a ".repeat(3), "b", "A draw by repetition"],
    [`7g7f 3c3d 8h2b+ 5c5d 2g2f 4c4d 2b3c 5a6b 3c4d ${"6b5a 4d3c 5a6b 3c4d ".repeat(3)}`, "w", "You win by perpetual check"],
    ["7g7f 6a7b 8h3c+ 4a4b 3c4b 5a6a G*5b", "b", "You win by checkmate"],
  ]) {
    assert.equal(await status(await resumed(played, { side })), expected);
  }
});

test("the board, both stands, the graph and the buttons fit the screen together, in both languages", async () => {
  const page = await resumed("7g7f 3c3d 8h2b+ 3a2b");
  await resign(page);
  // A phone's screen, and what its browser's bars leave of it.
  const sizes = [[390, 844], [390, 664], [844, 390], [844, 340], [1280, 720]];
  for (const [width, height] of [...sizes, ...sizes]) {
    await page.setViewportSize({ width, height });
    await page.click("#language");
    const outside = await page.$$eval(".table, .stand, #graph, #status, h1, main .actions", (all) => {
      scrollTo(0, 0);
      const fits = ({ top, left, right, bottom }) => top >= 0 && left >= 0 && right <= innerWidth && bottom <= innerHeight;
      return all.filter((it) => !fits(it.getBoundingClientRect()) || (it.matches("h1, .actions") && it.scrollWidth > it.clientWidth)).map((it) => it.id || it.className);
    });
    assert.deepEqual(outside, [], `${width}×${height}`);
    assert.ok((await place(page, "5e").boundingBox()).width >= 30, `${width}×${height}`);
  }
});

test("Black's mark is black and White's is white on a dark page", needsChromium("colour scheme"), async () => {
  const page = await resumed("7g7f 3c3d", {}, { colorScheme: "dark" });
  const colours = await page.$$eval("#moves .side-mark", (all) => all.map((it) => getComputedStyle(it, "::after").backgroundColor));
  assert.deepEqual(colours, ["rgb(0, 0, 0)", "rgb(255, 255, 255)"]);
});
