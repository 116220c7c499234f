// Written by yonabe.
// The types of yonabe.js, and of the element that yonabe-board.js defines.

/** Black, who moves first in an even game, or White. */
export type Side = "b" | "w";

/** A net, as a site's manifest describes it. */
export interface Net {
  id: string;
  /** Relative to the manifest. */
  file: string;
  sha256: string;
  shape: string;
  bytes: number;
  /** 0 for the net that the run started from. */
  generation: number;
}

export interface Options {
  /** By default, the manifest.json beside this module. Under a bundler it has to be given. */
  manifest?: string | URL;
  /** By default, all cores but one, up to 8. Always 1 unless the page is cross-origin isolated. */
  threads?: number;
  /** 16 unless set. */
  hashMiB?: number;
  /**
   * Milliseconds between looks for messages, 40 unless set. With `Infinity` a search counts nodes
   * exactly as the native engine does, and cannot be stopped.
   */
  slice?: number;
  /** Hears how many bytes of the weights have come. */
  onProgress?: (loaded: number, total: number) => void;
}

/** What the rules say of a position. */
export interface Rules {
  sfen: string;
  /** Every legal move, in USI. None once the game is over. */
  moves: string[];
  inCheck: boolean;
  /** Whether the mover may claim a win under the 27-point rule. */
  canDeclare: boolean;
  ending: { reason: "mate" | "noMove" | "repetition" | "perpetualCheck"; winner: Side | null } | null;
}

/** A search ends at the first limit that it reaches; with none, at `stop`. */
export interface Limits {
  /** Milliseconds. */
  movetime?: number;
  nodes?: number;
  depth?: number;
  /** How many of the best moves to score. One unless set. */
  lines?: number;
  /** Whether the opening book may answer, at once and with no search. */
  book?: boolean;
  /** From 1 to 10: play at that level, in place of the net. It answers at once, and heeds only `book`. */
  level?: number;
}

export interface Line {
  depth: number;
  /** Centipawns for the mover, unless there is a mate. */
  cp: number | null;
  /** Plies to mate, negative if the mover is mated. */
  mate: number | null;
  pv: string[];
}

export interface Progress {
  /** The best first. */
  lines: Line[];
  nodes: number;
  /** Milliseconds. */
  time: number;
}

export interface Result extends Progress {
  /** A USI move, "resign" or "win". */
  move: string;
  /** Set if the book gave the move. */
  book?: true;
}

/** A shogi engine. It runs in a worker, and never blocks your page. */
export declare class Engine {
  private constructor();
  /** Fetches the engine, the live net and its book. It rejects if any fails to arrive whole. */
  static load(options?: Options): Promise<Engine>;
  /** The net that plays. */
  readonly net: Net;
  /** How many threads search. */
  readonly threads: number;
  /**
   * Sets the position, and ends any search. It rejects an illegal move or an impossible position.
   * @param position As after USI's `position`: "startpos moves 7g7f", or "sfen …".
   */
  setPosition(position: string): Promise<Rules>;
  /** Searches the position, once any earlier search has been ended. */
  search(limits?: Limits, onInfo?: (progress: Progress) => void): Promise<Result>;
  /** Has the search give its best move so far. */
  stop(): Promise<void>;
  /** Forgets what earlier searches found. */
  newGame(): Promise<void>;
  /** Ends the worker. Calls that have not been answered reject. */
  close(): void;
}

/** A move that is drawn over the board. */
export interface Arrow {
  /** In USI. A drop is drawn as a disc that names the piece. */
  move: string;
  /** Green, which is the default, red or blue. */
  kind?: "best" | "played" | "other";
}

/** `<yonabe-board>`. It knows no rules: it offers the moves that it is given, and reports the one that is made. */
export interface BoardElement extends HTMLElement {
  /** As `setPosition` takes it. Also an attribute. */
  position: string;
  /** Whose side is nearest. Also an attribute. */
  bottom: Side;
  /** The moves that may be made. */
  moves: string[];
  inCheck: boolean;
  arrows: Arrow[];
}

declare global {
  interface HTMLElementTagNameMap {
    "yonabe-board": BoardElement;
  }
  interface HTMLElementEventMap {
    /** From a `<yonabe-board>`. The detail is the move, in USI. */
    "yonabe-move": CustomEvent<string>;
  }
}
