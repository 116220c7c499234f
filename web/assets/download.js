/** Fetching the site's files, with errors that name them. */

/** A download that brings no byte for this long has stalled. */
export const STALL_MILLISECONDS = 20000;

const CAUSES = {
  unreachable: "could not be fetched; check the connection",
  refused: "was not served",
  stalled: "has stopped arriving; check the connection",
  damaged: "arrived damaged, or does not have the SHA-256 in the manifest",
  foreign: "is not a manifest",
  unsupported: "needs a browser from 2023 or later",
};

/** Why the engine did not load, in parts that a page can put into its own language. */
export class LoadError extends Error {
  /**
   * @param {keyof typeof CAUSES} kind
   * @param {URL | string} file
   * @param {number} [status] HTTP's.
   */
  constructor(kind, file, status) {
    const name = String(file).replace(/^[^?]*\//, "").replace(/^([0-9a-f]{12})[0-9a-f]+/, "$1…");
    super(`${name} ${CAUSES[kind]}${status ? `: HTTP ${status}` : ""}`);
    this.kind = kind;
    this.file = name;
    this.status = status;
  }
}

/**
 * @param {URL} url
 * @returns {Promise<{net: import("./yonabe.js").Net, book?: {file: string, sha256: string}}>}
 */
export async function fetchManifest(url) {
  // It is the one file that changes under its name.
  const bytes = await download(url, "no-cache");
  try {
    const manifest = JSON.parse(new TextDecoder().decode(bytes));
    if (manifest.net.file && manifest.net.sha256) return manifest;
  } catch {
    // Many hosts answer for a missing file with a page. That is said below.
  }
  throw new LoadError("foreign", url);
}

/**
 * The modules are kept gzipped, since many hosts would send them at three times the size.
 * @param {URL} url
 * @param {RequestCache} cache
 */
export async function fetchModule(url, cache) {
  if (!globalThis.DecompressionStream) throw new LoadError("unsupported", url);
  const packed = new Blob([await download(url, cache)]).stream();
  return new Response(packed.pipeThrough(new DecompressionStream("gzip"))).arrayBuffer().catch(() => {
    throw new LoadError("damaged", url);
  });
}

/**
 * @param {URL} url
 * @param {RequestCache} cache
 * @param {(loaded: number) => void} [onProgress]
 */
export async function download(url, cache, onProgress) {
  const stall = new AbortController();
  /** @type {<T>(step: Promise<T>) => Promise<T>} */
  const watched = (step) => {
    const timer = setTimeout(() => stall.abort(), STALL_MILLISECONDS);
    const explain = () => Promise.reject(new LoadError(stall.signal.aborted ? "stalled" : "unreachable", url));
    return step.catch(explain).finally(() => clearTimeout(timer));
  };
  const response = await watched(fetch(url, { cache, signal: stall.signal }));
  if (!response.ok || !response.body) throw new LoadError("refused", url, response.status);
  const reader = response.body.getReader();
  const chunks = [];
  for (let loaded = 0, next; !(next = await watched(reader.read())).done; ) {
    chunks.push(next.value);
    loaded += next.value.length;
    onProgress?.(loaded);
  }
  return new Blob(chunks).arrayBuffer();
}
