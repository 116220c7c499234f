/** Keeps what the play page needs in a cache, for the service worker to answer from. */

/** Whether it is a worker of any version of yonabe. @param {ServiceWorkerRegistration} registration */
const isOurs = ({ installing, waiting, active }) => /\/yonabe-\w+\.service\.js/.test((installing ?? waiting ?? active)?.scriptURL ?? "");

/**
 * Call it once the engine has loaded, when the browser has nearly every file at hand.
 * @param {URL} manifestUrl
 * @param {number} threads The engine's. Only the module that it uses is kept.
 */
export async function keepForOffline(manifestUrl, threads) {
  const scope = new URL(".", location.href).href;
  // Only a page from https or localhost has one.
  if (!navigator.serviceWorker) return;
  // A page can have only one worker, so the owner's would lose the pages of this folder to ours.
  const covering = (await navigator.serviceWorker.getRegistrations()).filter((it) => scope.startsWith(it.scope));
  if (!covering.every(isOurs)) {
    await Promise.all(covering.filter(isOurs).map((it) => it.unregister()));
    await caches.delete(`yonabe ${scope}`);
    return;
  }

  const script = new URL("./service.js", import.meta.url);
  const page = location.pathname.replace(/.*\/|(index)?\.html$/g, "");
  await navigator.serviceWorker.register(`${script}?page=${encodeURIComponent(page)}`, { scope });
  await store(await caches.open(`yonabe ${scope}`), manifestUrl, script, threads > 1 ? ".engine.bin" : ".threads.bin");
}

/**
 * The manifest goes in last, so that whatever the cache has of it names only files that are there.
 * @param {Cache} cache
 * @param {URL} manifestUrl
 * @param {URL} script One of this version's files.
 * @param {string} unused How the name of a file ends that need not be fetched.
 */
async function store(cache, manifestUrl, script, unused) {
  const manifest = await fetch(manifestUrl, { cache: "no-cache" });
  /** @type {{files: string[]}} */
  const { files } = await manifest.clone().json();
  const urls = files.map((name) => new URL(name, manifestUrl).href);
  // A newer yonabe has been published since this page came. Its page will see to it.
  if (!urls.includes(script.href)) return;

  const keep = async (/** @type {string} */ url) => {
    // The weights and the book are named by their SHA-256.
    const pairs = url.match(/\/([0-9a-f]{64})\.\w+$/)?.[1].match(/../g);
    const integrity = pairs ? `sha256-${btoa(String.fromCharCode(...pairs.map((pair) => parseInt(pair, 16))))}` : "";
    if (!(await cache.match(url))) await cache.add(new Request(url, { cache: "force-cache", integrity }));
  };
  await Promise.all(urls.filter((url) => !url.endsWith(unused)).map(keep));
  const page = await fetch(location.pathname, { cache: "no-cache" });
  if (!page.ok) return;
  const folder = new URL(".", manifestUrl).href;
  // A response that came by a redirect cannot answer a navigation.
  await cache.put(folder, new Response(page.body, page));
  await cache.put(manifestUrl, manifest);
  const wanted = [...urls, manifestUrl.href, folder];
  for (const { url } of await cache.keys()) {
    if (!wanted.includes(url)) await cache.delete(url);
  }
}
