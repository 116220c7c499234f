/** Fetching the site's files, with errors that name them. */

/**
 * @typedef {object} Net
 * @property {string} id
 * @property {string} file Relative to the manifest.
 * @property {string} sha256
 * @property {string} shape
 * @property {number} bytes
 * @property {number} generation 0 for the net that the run started from.
 */

/**
 * @param {URL} url
 * @returns {Promise<{net: Net, book?: {file: string, sha256: string}}>}
 */
export async function fetchManifest(url) {
  // It is the one file that changes under its name.
  const bytes = await download(url, undefined, "no-cache");
  try {
    const manifest = JSON.parse(new TextDecoder().decode(bytes));
    if (manifest.net.file && manifest.net.sha256) return manifest;
  } catch {
    // Many hosts answer for a missing file with a page. That is said below.
  }
  throw new Error(`${nameOf(url)} is not a manifest`);
}

/**
 * @param {URL} url
 * @param {(loaded: number) => void} [onProgress]
 * @param {RequestCache} [cache]
 */
export async function download(url, onProgress, cache = "default") {
  try {
    const response = await fetch(url, { cache });
    if (!response.ok || !response.body) throw new Error(`HTTP ${response.status}`);
    const reader = response.body.getReader();
    const chunks = [];
    for (let loaded = 0, next = await reader.read(); !next.done; next = await reader.read()) {
      chunks.push(next.value);
      loaded += next.value.length;
      onProgress?.(loaded);
    }
    return await new Blob(chunks).arrayBuffer();
  } catch (cause) {
    throw new Error(`${nameOf(url)}: ${cause instanceof Error ? cause.message : cause}`, { cause });
  }
}

/** @param {URL} url */
function nameOf(url) {
  return url.pathname.replace(/.*\//, "").replace(/^([0-9a-f]{12})[0-9a-f]+/, "$1…");
}
