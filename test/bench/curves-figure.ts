export interface Curve {
  name: string;
  /** One line a seed, as [compiles, share saved]. */
  lines: [number, number][][];
}

const [WIDTH, HEIGHT, LEFT, RIGHT, TOP, BOTTOM] = [720, 340, 60, 80, 20, 50];
const COLOURS = ['#2563eb', '#c2410c', '#0f766e'];

/** The learning curves as an SVG image, up to `compiles`. */
export function curvesFigure(curves: Curve[], compiles: number): string {
  const shown = curves.map(({ name, lines }) => ({
    name,
    lines: lines.map((line) => line.filter(([at]) => at <= compiles)),
  }));
  const shares = shown.flatMap(({ lines }) => lines.flat().map(([, share]) => 100 * share));
  const [low, high] = [2 * Math.floor(Math.min(0, ...shares) / 2), 2 * Math.ceil(Math.max(2, ...shares) / 2)];
  const x = (at: number) => (LEFT + (at / compiles) * (WIDTH - LEFT - RIGHT)).toFixed(1);
  const y = (saved: number) => (TOP + ((high - saved) / (high - low)) * (HEIGHT - TOP - BOTTOM)).toFixed(1);
  const ticks = (from: number, to: number, step: number) =>
    Array.from({ length: (to - from) / step + 1 }, (_, i) => from + i * step);
  return [
    `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 ${WIDTH} ${HEIGHT}" font-family="sans-serif" font-size="12" fill="#334155">`,
    `<rect width="${WIDTH}" height="${HEIGHT}" fill="white"/>`,
    ...ticks(low, high, 2).map(
      (saved) =>
        `<path d="M${x(0)} ${y(saved)}H${x(compiles)}" stroke="${saved ? '#e2e8f0' : '#64748b'}"/>` +
        `<text x="${LEFT - 8}" y="${y(saved)}" dy="4" text-anchor="end">${saved}%</text>`,
    ),
    ...ticks(0, compiles, 250).map(
      (at) => `<text x="${x(at)}" y="${HEIGHT - BOTTOM + 18}" text-anchor="middle">${at}</text>`,
    ),
    `<text x="${x(compiles / 2)}" y="${HEIGHT - 10}" text-anchor="middle">Compiles, warm start included</text>`,
    `<text transform="translate(14 ${y((low + high) / 2)}) rotate(-90)" text-anchor="middle">Bytes saved on validation modules</text>`,
    ...shown.flatMap(({ name, lines }, i) => [
      ...lines.map(
        (line) =>
          `<polyline fill="none" stroke="${COLOURS[i]}" stroke-width="1.8" points="${line
            .map(([at, share]) => `${x(at)},${y(100 * share)}`)
            .join(' ')}"/>`,
      ),
      `<text x="${WIDTH - RIGHT + 16}" y="${TOP + 12 + 18 * i}" fill="${COLOURS[i]}" font-weight="bold">${name}</text>`,
    ]),
    '</svg>\n',
  ].join('\n');
}
