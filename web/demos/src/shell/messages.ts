// What a demo's page and its worker say to each other.

export interface CommonSettings {
  device: "auto" | "cpu" | "webgpu";
  learningRate: number;
  mostStepsPerSecond?: number;
}

/** All that the page wants, sent whenever any of it changes. */
export interface Wish<Settings> {
  /** A new number starts the training afresh. */
  run: number;
  isPaused: boolean;
  settings: Settings;
}

export type Report<View> = { run: number } & (
  | { type: "device"; name: string }
  | { type: "progress"; step: number; loss: number; stepsPerSecond: number }
  | { type: "view"; step: number; view: View }
  | { type: "failure"; message: string }
);

/** Square pictures of one number a pixel, one after another. */
export interface Tiles {
  side: number;
  values: Float32Array;
}
