// Blue, orange and green, as `--cool`, `--warm` and `--fresh` in style/demos.css.

export const COLOURS = [
  [59, 122, 240],
  [240, 138, 36],
  [31, 174, 124],
] as const;

export const cssColour = (index: number, alpha = 1): string => `rgb(${COLOURS[index].join(" ")} / ${alpha})`;
