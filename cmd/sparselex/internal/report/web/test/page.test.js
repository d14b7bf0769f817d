/** @import { Browser, BrowserContextOptions, Page } from "playwright-core" */
/** @import { TestContext } from "node:test" */
/** @import { Atom, Scored } from "./workshop.js" */
import assert from "node:assert/strict";
import { statSync } from "node:fs";
import { join } from "node:path";
import { after, before, test } from "node:test";
import { launchChromium } from "./chromium.js";
import { atomCount, awkwardWords, Workshop, wordsEachLanguage } from "./workshop.js";

const languages = ["en", "ar", "es"];
const atomName = "<b>royalty</b>";
const labels = ["a cat", " a cat", "", "a cat", "a cat#3", "a cat", "x\ny", "data:z", "1 + 1"];
const workshop = new Workshop();
/** @type {Browser} */
let browser;

before(async () => {
  const inputs = "--source en --targets es,ar --vectors {lang}.vec --lexicon {lang}.txt";
  const effort = `--atoms ${atomCount} --batches 10`;
  workshop.write("names.txt", `${"\n".repeat(7)}${atomName}\n${"\n".repeat(atomCount - 8)}`);
  workshop.write(
    "rows.txt",
    labels.map((_, row) => `${[1, 2, 3, 4].map((d) => Math.sin(d * d * (row + 1))).join(" ")}\n`).join(""),
  );
  workshop.write("labels.json", JSON.stringify(labels));
  workshop.shell("sparselex learn rows.txt --atoms 4 --batches 5 -o D.npy");
  workshop.write("D.words.txt", "north\nsouth\neast\nwest\n");
  for (const line of [
    `mamus ${inputs} ${effort} -o plain`,
    `mamus ${inputs} ${effort} --signed -o signed`,
    `mamus ${inputs} ${effort} --lambda 2 -o empty`,
    `mamus --source en --vectors en.vec ${effort} -o single`,
    `align ${inputs} -o dense`,
    "learn rows.txt --words labels.json --dictionary D.npy --solver omp --nonzeros 3 --signed --model labels",
    "report plain --vectors {lang}.vec --atom-names names.txt -o plain.html",
    ...["signed", "empty", "single", "dense", "labels"].map((model) => `report ${model} -o ${model}.html`),
  ]) {
    workshop.shell(`sparselex ${line}`);
  }
  const whole = statSync(join(workshop.folder, "plain.html")).size;
  workshop.shell(`sparselex report plain --max-mb ${(whole - 50_000) / 1e6} -o partial.html`);
  browser = await launchChromium();
});

after(async () => {
  await browser?.close();
  workshop.remove();
});

/**
 * Opens a page. The test fails if it logs an error, opens a dialog, or asks for anything but its own file.
 * @param {TestContext} t
 * @param {string} address such as "plain.html#atom=3"
 * @param {BrowserContextOptions} [options]
 */
async function open(t, address, options) {
  const page = await browser.newPage(options);
  const file = address.split("#")[0];
  /** @type {string[]} */
  const faults = [];
  page.setDefaultTimeout(10_000);
  page.on("console", (message) => faults.push(message.text()));
  page.on("pageerror", (error) => faults.push(error.message));
  page.on("dialog", (dialog) => faults.push(dialog.message()) && dialog.dismiss());
  page.on("request", (request) => request.url().split("#")[0] === workshop.url(file) || faults.push(request.url()));
  t.after(async () => {
    await page.close();
    assert.deepEqual(faults, []);
  });
  await page.goto(workshop.url(file) + address.slice(file.length));
  return page;
}

/**
 * Waits for the view with a title.
 * @param {Page} page
 * @param {string} title
 */
function arrival(page, title) {
  return page.waitForFunction((wanted) => document.title.startsWith(`${wanted} · `), title);
}

/**
 * @param {Page} page
 * @param {string} fragment
 */
function visit(page, fragment) {
  return page.evaluate(
    (hash) =>
      new Promise((resolve) => {
        addEventListener("hashchange", () => resolve(undefined), { once: true });
        location.hash = hash;
      }),
    fragment,
  );
}

/**
 * @param {Page} page
 * @param {string} selector
 */
function texts(page, selector) {
  return page.locator(selector).allTextContents();
}

/**
 * @param {Page} page
 * @param {string} selector
 */
function atomsIn(page, selector) {
  return page.locator(selector).evaluateAll((found) => found.map((each) => Number(each.dataset.atom)));
}

/**
 * @param {Page} page
 * @param {Atom[]} atoms
 */
async function assertCode(page, atoms) {
  assert.ok(atoms.length > 0);
  assert.deepEqual(
    (await atomsIn(page, "[data-atom]")).slice(0, atoms.length),
    atoms.map(({ atom }) => atom),
  );
  assert.deepEqual(
    await texts(page, "#code .weight"),
    atoms.map(({ weight }) => weight.toFixed(3)),
  );
}

/** @param {Scored[]} scored */
function spelled(scored) {
  return scored.map(({ word }) => word.replace("\ufffd", "\\xe9"));
}

for (const model of ["plain", "signed"]) {
  test(`${model}: a word's atoms and weights are the command's`, async (t) => {
    const page = await open(t, `${model}.html`);
    for (const term of ["es:rey", "en:king", "en:King", "es:REY", "ar:مَلِك", "ar:国王", "en:en300", "es:es599"]) {
      await visit(page, `#word=${term}`);
      await assertCode(page, workshop.atoms(model, term));
    }
  });

  test(`${model}: nearest words and shared atoms are the command's`, async (t) => {
    const page = await open(t, `${model}.html#word=es:rey`);
    const own = workshop.atoms(model, "es:rey").map(({ atom }) => atom);
    for (const language of languages) {
      /** @type {Scored[]} */
      const wanted = workshop.shell(`sparselex translate ${model} es:rey --space codes --to ${language}`).results[0].neighbors;
      const card = `#nearest [data-language=${language}]`;
      assert.deepEqual(await texts(page, `${card} .word`), spelled(wanted));
      for (const [i, cosine] of (await texts(page, `${card} .weight`)).entries()) {
        assert.ok(Math.abs(Number(cosine) - wanted[i].score) < 0.006, `${cosine} should be ${wanted[i].score}`);
      }
      for (const more of await page.locator(`${card} li:first-child button`).all()) await more.click();
      const shared = workshop
        .atoms(model, `${language}:${wanted[0].word}`)
        .flatMap(({ atom }) => (own.includes(atom) ? [atom] : []));
      assert.deepEqual(new Set(await atomsIn(page, `${card} li:first-child [data-atom]`)), new Set(shared));
    }
  });
}

for (const file of ["plain.html", "partial.html"]) {
  test(`${file}: each of a word's atoms has the top words of every language`, async (t) => {
    const page = await open(t, `${file}#word=es:rey`);
    for (const { atom, words } of workshop.atoms("plain", "es:rey")) {
      assert.deepEqual(
        await texts(page, `#code [data-atom="${atom}"] .word`),
        languages.flatMap((language) => spelled(words[language])),
      );
    }
  });
}

test("an atom's view has its name, use, weighted words and neighbours", async (t) => {
  const page = await open(t, "plain.html#atom=7");
  /** @type {Atom} */
  const wanted = workshop.shell("sparselex atoms plain --atom 7 --top 12").atoms[0];
  assert.deepEqual(await texts(page, 'h1[data-atom="7"]'), [`Atom 7 ${atomName}`]);
  assert.match(await page.innerText("#view"), new RegExp(`Used by ${wanted.uses} words`));
  for (const language of languages) {
    assert.deepEqual(await texts(page, `[data-language=${language}] .word`), spelled(wanted.words[language]));
    assert.deepEqual(
      await texts(page, `[data-language=${language}] .weight`),
      wanted.words[language].map(({ score }) => score.toFixed(3)),
    );
  }
  const near = await atomsIn(page, "article");
  assert.ok(near.length === 6 && !near.includes(7), `the nearest atoms are ${near}`);
  while (await page.locator("#more").count()) await page.click("#more");
  await page.reload();
  assert.equal(await page.locator(".weighted li").count(), wanted.uses);
});

test("a negative weight is shown with the atom's negative end", async (t) => {
  const page = await open(t, "signed.html#word=es:rey");
  const negative = workshop.atoms("signed", "es:rey").find(({ weight }) => weight < 0);
  assert.ok(negative);
  /** @type {Scored[]} */
  const all = workshop.shell(`sparselex atoms signed --atom ${negative.atom} --top ${wordsEachLanguage}`).atoms[0].words.en;
  const lowest = spelled(all.reverse().slice(0, 8));
  assert.deepEqual(await texts(page, `#code [data-atom="${negative.atom}"] dl > :first-child .word`), lowest);
  await visit(page, `#atom=${negative.atom}`);
  assert.deepEqual((await texts(page, "section:has-text('Its negative end') [data-language=en] .word")).slice(0, 8), lowest);
});

test("links, Back, Forward and reload keep to the address", async (t) => {
  const page = await open(t, "plain.html#word=es:rey");
  const { atom } = workshop.atoms("plain", "es:rey").slice(-1)[0];
  const title = `Atom ${atom}${atom === 7 ? ` ${atomName}` : ""}`;
  const link = page.locator(`#code [data-atom="${atom}"] h3 a`);
  await link.scrollIntoViewIfNeeded();
  const place = await page.evaluate(() => scrollY);
  assert.ok(place > 0);
  await link.click();
  await arrival(page, title);
  assert.equal(new URL(page.url()).hash, `#atom=${atom}`);

  const word = page.locator("[data-language=ar] .word").first();
  const term = `ar:${await word.textContent()}`;
  await word.click();
  await arrival(page, term);
  await page.reload();
  await assertCode(page, workshop.atoms("plain", term));

  await page.fill("#search", "king");
  await page.goBack();
  await arrival(page, title);
  assert.equal(await page.inputValue("#search"), "");
  await page.goBack();
  await arrival(page, "es:rey");
  assert.equal(await page.evaluate(() => scrollY), place);
  await page.goForward();
  await arrival(page, title);
});

test("awkward words stay text, and their links work when pasted", async (t) => {
  const page = await open(t, "plain.html");
  for (const word of [...awkwardWords, "clich\\xe9s"]) {
    await page.fill("#search", `en:${word}`);
    await page.locator("[role=option]").first().click();
    await arrival(page, `en:${word}`);
    await page.reload();
    assert.deepEqual(await texts(page, "#view h1 bdi"), [word]);
    assert.ok((await page.locator("#code article").count()) > 0);
    assert.equal(await page.locator("img, script, b").count(), 1);
  }
});

test("search folds case and accents, and puts whole words first", async (t) => {
  const page = await open(t, "plain.html");
  for (const [query, wanted] of Object.entries({
    CORAZON: ["corazón", "corazones"],
    king: ["king", "King", "kingdom", "thinking"],
    King: ["King", "king", "kingdom", "thinking"],
    rey: ["rey", "es:rey"],
    "es:rey": ["rey"],
    strasse: ["Straße"],
    ملك: ["مَلِك", "مملكة"],
    מלך: ["מֶלֶךְ"],
    王: ["国王"],
    "atom 12": ["Atom 12"],
    ROYAL: [`Atom 7 ${atomName}`],
  })) {
    await page.fill("#search", query);
    assert.deepEqual(await texts(page, "[role=option]"), wanted, query);
  }
  await page.fill("#search", "rey");
  assert.deepEqual(await texts(page, "#suggestions .language"), ["es", "en"]);
});

test("the keyboard reaches a word, its atoms and its neighbours", async (t) => {
  const page = await open(t, "plain.html");
  await page.keyboard.type("/corazon");
  await page.keyboard.press("Escape");
  assert.ok(await page.isHidden("#popup"));
  for (const key of ["ArrowDown", "ArrowDown", "Enter"]) await page.keyboard.press(key);
  await arrival(page, "es:corazones");
  for (const key of ["Tab", "Tab", "Enter"]) await page.keyboard.press(key);
  await page.waitForSelector(`h1[data-atom="${workshop.atoms("plain", "es:corazones")[0].atom}"]:focus`);
  await page.keyboard.type("/es:rey\n");
  await arrival(page, "es:rey");
  for (const key of ["Tab", "Enter", "Tab", "Enter"]) await page.keyboard.press(key);
  await arrival(page, "en:king");
});

test("a word that was left out says so, with a command that answers", async (t) => {
  const page = await open(t, "partial.html");
  assert.match(await page.innerText("#introduction"), /holds the codes of the [\d,]+ most frequent/);
  await page.locator("a.rare").first().click();
  await page.waitForSelector("#view .warning");
  /** @type {Atom[]} */
  const all = workshop.shell(await page.innerText("#view .command")).atoms;
  const shown = await atomsIn(page, "#view article");
  assert.ok(shown.length > 0 && shown.every((atom) => all.some((each) => each.atom === atom)));

  let misses = 0;
  for (let row = wordsEachLanguage - 10; row < wordsEachLanguage; row++) {
    await page.fill("#search", `es:es${row}`);
    if (await page.locator("[role=option]").count()) continue;
    assert.match(await page.innerText("#search-status"), /is not in this page/);
    await page.keyboard.press("Enter");
    await arrival(page, `es:es${row}`);
    assert.deepEqual(
      workshop.shell(`${await page.innerText("#view .command")} --top 8`).atoms,
      workshop.atoms("plain", `es:es${row}`),
    );
    misses++;
  }
  assert.ok(misses > 0);
  await visit(page, "#word=en:it's $HOME");
  assert.equal(await page.innerText("#view .command"), "sparselex atoms plain 'en:it'\\''s $HOME'");
});

test("a wrong address says what is wrong", async (t) => {
  const page = await open(t, "plain.html");
  for (const [fragment, wanted] of Object.entries({
    "#word=es:corazon": /no word “corazon” in es.*corazón/s,
    "#word=fr:roi": /Its languages are en, ar, es/,
    "#word=rey": /names no language/,
    "#word=en:100%": /Its atoms/,
    "#word=en:%ff": /no word “%ff”/,
    [`#atom=${atomCount}`]: /numbered from 0 to 59/,
    "#atom=-1": /no atom -1/,
    "#atoms=nonsense&page=99": /Page 2 of 2/,
    "#nonsense": /coherent across languages/,
  })) {
    await visit(page, fragment);
    assert.match(await page.innerText("#view"), wanted);
  }
});

test("the list has every atom, in the order that is asked for", async (t) => {
  const page = await open(t, "plain.html#atoms=use");
  const first = await atomsIn(page, "article");
  await page.click("text=Next");
  await arrival(page, "Atoms, page 2");
  /** @type {Atom[]} */
  const all = workshop.shell("sparselex atoms plain").atoms;
  assert.deepEqual(
    [...first, ...(await atomsIn(page, "article"))],
    all.sort((a, b) => b.uses - a.uses).map(({ atom }) => atom),
  );
});

test("nothing is out of sight at 320 px, and the charts' text keeps its size", async (t) => {
  const page = await open(t, "plain.html", { viewport: { width: 320, height: 640 } });
  for (const fragment of [`#word=en:${awkwardWords.at(-1)}`, "#word=ar:مَلِك", "#atom=7", "#atoms", "#figures"]) {
    await visit(page, fragment);
    await page.fill("#search", "lon");
    const edge = await page.evaluate(() =>
      Math.max(...[...document.querySelectorAll("body *")].map((each) => each.getBoundingClientRect().right)),
    );
    assert.ok(edge <= 320, `${fragment} reaches ${edge} px`);
  }
  const heights = await page.locator(".plot text").evaluateAll((all) => all.map((text) => text.getBoundingClientRect().height));
  assert.ok(heights.length > 0 && Math.min(...heights) >= 12, `the heights are ${heights}`);
});

test("dark mode is light on dark", async (t) => {
  const page = await open(t, "plain.html", { colorScheme: "dark" });
  const [ink, paper] = await page.evaluate(() => {
    const { color, backgroundColor } = getComputedStyle(document.body);
    return [color, backgroundColor].map((rgb) => Number(/\d+/.exec(rgb)));
  });
  assert.ok(ink > 200 && paper < 50, `the text's red is ${ink}, and the background's ${paper}`);
});

test("right-to-left words keep their direction, and their order by weight", async (t) => {
  const page = await open(t, "plain.html#word=ar:ملك");
  const boxes = await page
    .locator("#view .word")
    .evaluateAll((all) => all.map((word) => [word.getBoundingClientRect().left, getComputedStyle(word).direction]));
  assert.deepEqual(
    boxes.map(([, direction]) => direction),
    ["rtl", "rtl"],
  );
  assert.ok(boxes[0][0] < boxes[1][0]);
});

test("a legend singles out a line", async (t) => {
  const page = await open(t, "plain.html#figures");
  const figure = page.locator("figure", { hasText: "Vector lengths" });
  await figure.getByRole("button", { name: "es" }).click();
  assert.deepEqual(await figure.locator("polyline:not(.faded)").evaluateAll((all) => all.map((line) => line.dataset.line)), [
    "2",
  ]);
});

test("a browser without Uint8Array.fromBase64 shows the same atoms", async (t) => {
  const page = await open(t, "plain.html#word=es:rey");
  await page.addInitScript("delete Uint8Array.fromBase64");
  await page.reload();
  await assertCode(page, workshop.atoms("plain", "es:rey"));
});

test("one language needs no prefix", async (t) => {
  await assertCode(await open(t, "single.html#word=king"), workshop.atoms("single", "king"));
});

test("labels show their ends, and each repeat keeps its own code", async (t) => {
  const page = await open(t, "labels.html");
  assert.match(await page.innerText("#introduction"), /up to 3 atoms chosen greedily/);
  /** @type {Map<string, string>} */
  const links = new Map();
  for (const atom of [0, 1, 2, 3]) {
    await visit(page, `#atom=${atom}`);
    for (const link of await page.locator("#view .word").all()) {
      links.set((await link.getAttribute("href")) ?? "", (await link.textContent()) ?? "");
    }
  }
  const shown = [];
  for (const [address, text] of links) {
    await visit(page, address);
    shown[Number(/row (\d+)/.exec(await page.innerText("#view > .note"))?.[1])] = text;
  }
  assert.deepEqual(shown, ["a cat", '" a cat"', '""', "a cat#2", "a cat#3", "a cat#3", "x\\ny", "data:z", "1 + 1"]);
  for (const term of ["a cat#2", " a cat", '""', "x\ny", "x\\ny", "data:z", "1 + 1"]) {
    await visit(page, `#word=${encodeURIComponent(term)}`);
    await assertCode(page, workshop.atoms("labels", term));
  }
  await visit(page, "#atom=1");
  assert.equal(await page.innerText("#view h1"), "Atom 1 south");
});

test("empty codes and dense models say why they have no atoms", async (t) => {
  assert.match(await (await open(t, "empty.html#word=es:rey")).innerText("#view"), /Its code is empty/);
  const dense = await open(t, "dense.html#word=es:rey");
  assert.match(await dense.innerText("#introduction"), /dense vectors only/);
  assert.equal(workshop.shell(`${await dense.innerText("#introduction .command")} --atoms 9 --batches 1`).atoms, 9);
});
