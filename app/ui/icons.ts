// Outlines on a grid of 20 by 20, as SVG paths.
const circle = (x: number, y: number, r: number): string =>
  `M${x - r} ${y}a${r} ${r} 0 1 0 ${2 * r} 0a${r} ${r} 0 1 0 ${-2 * r} 0`;

const EYE = `M2 10Q10 -0.5 18 10Q10 20.5 2 10Z${circle(10, 10, 2.2)}`;

export const ICONS = {
  eye: EYE,
  shutEye: 'M2 8Q10 17 18 8M5 11l-2 3M10 12.5v3.5M15 11l2 3',
  rectangle: 'M3 7V4h3M8.5 4h3M14 4h3v3M17 9v2M17 13v3h-3M11.5 16h-3M6 16H3v-3M3 11V9',
  lasso: `M6.5 12.5C0 10 3 3 10.5 3C19 3 20 12.5 9.5 13${circle(7.5, 13.5, 1.7)}M7 15.2q0 2.5-3 2.8`,
  brush: 'M8.5 10.5L16 3l1.5 1.5L10.5 12.5ZM8.5 10.5C4 10 6 15 2.5 17C8 18 11 16 10.5 12.5',
  sphere: `${circle(10, 10, 7)}M3 10Q10 15 17 10`,
  box: 'M10 2.5l7 3.5v8l-7 3.5L3 14V6ZM3 6l7 3.5L17 6M10 9.5v8',
  sparkle: 'M8 5q1 5 6 6q-5 1-6 6q-1-5-6-6q5-1 6-6ZM15 2.5v5M12.5 5h5',
  level: `M2 6.5h16v7H2ZM6.5 6.5v7M13.5 6.5v7${circle(10, 10, 1.2)}`,
  ruler: 'M2 14L14 2l4 4L6 18ZM5 11l2 2M8 8l2 2M11 5l2 2',
  move: 'M10 2v16M2 10h16M7.5 4.5L10 2l2.5 2.5M7.5 15.5L10 18l2.5-2.5M4.5 7.5L2 10l2.5 2.5M15.5 7.5L18 10l-2.5 2.5',
  film: 'M2 5.5h11v9H2ZM13 9l5-3v8l-5-3',
  export: 'M3 12v5h14v-5M10 13V3M6 7l4-4l4 4',
  undo: 'M7 4L3 8l4 4M3 8h9a4 4 0 0 1 0 8H9',
  redo: 'M13 4l4 4l-4 4M17 8H8a4 4 0 0 0 0 8h3',
  save: 'M3.5 3.5h10l3 3v10h-13ZM6.5 3.5v4h6v-4M6.5 16.5v-5h7v5',
  saveAs: 'M9 16.5H3.5v-13h10l3 3V8M6.5 3.5v4h6v-4M11.5 17.5l0.7-2.7l4.3-4.3l2 2l-4.3 4.3Z',
  folder: 'M2.5 4.5h5l2 2h8v9.5h-15Z',
  add: 'M10 4v12M4 10h12',
  duplicate: 'M7 7h10v10H7ZM13 4.5V3H3v10h1.5',
  remove: 'M3.5 5.5h13M8 5.5V3h4v2.5M5 5.5L6 17h8l1-11.5',
  up: 'M5 12.5l5-5l5 5',
  replace: 'M16 7A6.5 6.5 0 1 0 16.5 11M16.5 3v4h-4',
};

export type Icon = keyof typeof ICONS;
