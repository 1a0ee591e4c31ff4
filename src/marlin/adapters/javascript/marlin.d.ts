/** Start a solver in a worker of its own. */
export function load(options?: Options): Promise<Marlin>;

export interface Options {
  /** The size of the transposition table. */
  tableMb?: number;
  /** False leaves the opening book unused, and undownloaded. */
  book?: boolean;
}

/**
 * `moves` are the columns played, from 1, as in "4453". A score is for the side to move: 0 is a draw,
 * a win is positive, and higher is sooner. Calls are answered in the order in which they were made.
 */
export interface Marlin {
  readonly rules: { width: number; height: number; connect: number; cylinder: boolean };
  /** The character of each column in `moves`: digits, or letters from "a" past nine columns. */
  readonly columnNames: string;
  solve(moves: string, limits?: Limits): Promise<Solution>;
  analyze(moves: string, limits?: Limits): Promise<Analysis>;
  bestMove(moves: string, limits?: Limits): Promise<Choice>;
  /** End the worker and free its memory. Calls that are waiting are rejected. */
  close(): void;
}

export interface Limits {
  /** Seconds of search, after which the answer is what is proven so far. */
  timeLimit?: number;
  /** Rejects the call with the signal's reason, and ends its search. */
  signal?: AbortSignal;
}

/** The score lies in `lower..upper`, both included. */
export interface Bounds {
  lower: number;
  upper: number;
}

export interface Solution extends Bounds {
  /** Null unless it is proven. */
  score: number | null;
  proven: boolean;
  nodes: number;
}

export interface Analysis {
  /** By column, from the left. Null for a full column, and for a score that is not proven. */
  scores: (number | null)[];
  /** Null only for a full column. */
  bounds: (Bounds | null)[];
  /** Whether every move's score is. */
  proven: boolean;
  nodes: number;
}

/** This move scores at least `lower`, and no move more than `upper`. */
export interface Choice extends Bounds {
  /** From 1. */
  column: number;
  /** Null unless the bounds meet: a move can be proven best before its score is. */
  score: number | null;
  /** Whether no other move scores higher. */
  proven: boolean;
  nodes: number;
}

/** What a call is rejected with, unless its signal is aborted. */
export interface MarlinError extends Error {
  name: "InputError" | "IllegalMoveError" | "GameOverError" | "KernelError" | "ClosedError";
  /** Of an illegal move, from 1. */
  moveNumber?: number;
}
