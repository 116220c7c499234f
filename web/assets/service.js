/**
 * The service worker. It lets the play page work offline, and gives it the headers that threads
 * need. `offline.js` fills its cache.
 *
 * Its scope is the page's folder, but it answers only for that page and for yonabe's own files. The
 * page and the manifest come from the host whenever it answers, so no visitor is left on an old net.
 */

/** @typedef {Event & {request: Request, respondWith(response: Promise<Response>): void}} FetchEvent */

const worker = /** @type {{registration: ServiceWorkerRegistration, skipWaiting(): void}} */ (/** @type {unknown} */ (self));
const { scope } = worker.registration;
const CACHE = `yonabe ${scope}`;
/** The page's name without ".html", as some hosts serve it. It is empty for index.html. */
const PAGE = new URLSearchParams(location.search).get("page");
/** Files that never change under their names. */
const FIXED = /^(yonabe-[0-9a-f]+\.[\w.]+|[0-9a-f]{64}\.(nnue|db))$/;
/** How long a host may keep silent before the cache answers for it. */
const PATIENCE_MILLISECONDS = 5000;

addEventListener("install", () => worker.skipWaiting());

addEventListener("fetch", (untyped) => {
  const event = /** @type {FetchEvent} */ (untyped);
  const { request } = event;
  if (request.method !== "GET" || !request.url.startsWith(scope)) return;
  const name = request.url.slice(scope.length).replace(/[?#].*/, "");
  if (request.mode === "navigate") {
    if (name.replace(/(^index)?\.html$/, "") === PAGE) event.respondWith(playPage(request));
  } else if (name === "manifest.json") {
    const fetching = fetch(request);
    event.respondWith(keptIfHostFails(fetching, name).then((kept) => kept ?? fetching));
  } else if (FIXED.test(name)) {
    event.respondWith(fixedFile(request));
  }
});

/** @param {Request} request */
async function playPage(request) {
  const fetching = fetch(request);
  const kept = await keptIfHostFails(fetching, scope);
  if (kept) {
    // An isolated page asks for the threaded module, which a visitor who came only once lacks.
    const files = await (await caches.open(CACHE)).keys();
    return files.some(({ url }) => url.endsWith(".threads.bin")) ? isolated(kept) : kept;
  }
  const response = await fetching;
  if (response.ok && (await response.clone().text()).includes('name="generator" content="yonabe"')) return isolated(response);
  if (response.ok || response.status === 404) {
    // The owner has taken the page away, or put their own in its place.
    await Promise.all([worker.registration.unregister(), caches.delete(CACHE)]);
  }
  return response;
}

/** @param {Request} request */
async function fixedFile(request) {
  const cache = await caches.open(CACHE);
  // The engine asks so when it has found a file damaged.
  if (request.cache === "reload") await cache.delete(request.url);
  const response = (await cache.match(request.url)) ?? (await fetch(request));
  // An isolated page can start only workers that are isolated too.
  return response.ok && /\.(worker|helper)\.js$/.test(request.url) ? isolated(response) : response;
}

/**
 * @param {Promise<Response>} fetching
 * @param {string} name What the cache has it under.
 */
async function keptIfHostFails(fetching, name) {
  const silence = new Promise((resolve) => setTimeout(resolve, PATIENCE_MILLISECONDS));
  const answer = await Promise.race([fetching.catch(() => null), silence]);
  return answer instanceof Response && answer.status < 500 ? undefined : caches.match(name, { cacheName: CACHE });
}

/** @param {Response} response */
function isolated({ body, headers: given }) {
  const headers = new Headers(given);
  headers.set("Cross-Origin-Opener-Policy", "same-origin");
  if (!headers.has("Cross-Origin-Embedder-Policy")) headers.set("Cross-Origin-Embedder-Policy", "require-corp");
  return new Response(body, { headers });
}
