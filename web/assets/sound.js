/** The click of a piece on wood. It is made here, so there is no file to fetch. */

/** @type {AudioContext | undefined} */
let context;

/** A browser lets sound begin only while it handles a gesture, so call this from one. */
export function allowSound() {
  context ??= globalThis.AudioContext && new AudioContext();
  // With no audio device it stays silent, which is all that it can do.
  if (context?.state !== "running") context?.resume().catch(() => {});
}

export function click() {
  if (context?.state !== "running") return;
  const { sampleRate } = context;
  const buffer = context.createBuffer(1, Math.round(0.08 * sampleRate), sampleRate);
  const ring = (/** @type {number} */ time, /** @type {number} */ hertz, /** @type {number} */ decay) =>
    Math.sin(2 * Math.PI * hertz * time) * Math.exp(-decay * time);
  buffer.getChannelData(0).forEach((_, index, samples) => {
    const time = index / sampleRate;
    const strike = (2 * Math.random() - 1) * Math.exp(-500 * time);
    samples[index] = 0.2 * (strike + ring(time, 2300, 160) + ring(time, 1150, 110) + 0.6 * ring(time, 420, 70));
  });
  const source = new AudioBufferSourceNode(context, { buffer });
  source.connect(context.destination);
  source.start();
}
