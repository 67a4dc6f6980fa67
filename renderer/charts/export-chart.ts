import { saveFile } from '../api';
import { textColumn } from '../ui/columns';
import { saveCsv } from '../ui/save-csv';
import type { Series } from './chart-model';

export interface Picture {
  /** The chart as it is on the screen. */
  plot: SVGSVGElement;
  title: string;
  warning?: string;
  series: readonly Series[];
}

const PAD = 14;
const LINE = 18;
const FONT = 'Inter, Helvetica, Arial, sans-serif';
const PNG_SCALE = 3;

function element(
  name: string,
  attributes: Record<string, string | number>,
  ...children: (Node | string)[]
): SVGElement {
  const made = document.createElementNS('http://www.w3.org/2000/svg', name);
  for (const [key, value] of Object.entries(attributes)) made.setAttribute(key, String(value));
  made.append(...children);
  return made;
}

/** Breaks anywhere, since a name may have no spaces. */
function wrap(text: string, fits: (line: string) => boolean): string[] {
  const lines = [''];
  for (const character of text) {
    if (!fits(lines.at(-1) + character)) lines.push('');
    lines[lines.length - 1] += character;
  }
  return lines;
}

/** Flows the series' names into lines of `width`. */
function legendOf(series: readonly Series[], width: number, top: number): { items: SVGElement[]; bottom: number } {
  const ruler = new OffscreenCanvas(1, 1).getContext('2d') as OffscreenCanvasRenderingContext2D;
  ruler.font = `11px ${FONT}`;
  const lengthOf = (text: string): number => 34 + ruler.measureText(text).width;
  let x = PAD;
  let y = top;
  const items = series.flatMap(({ label, bandLabel, colour, dashed }) => {
    const lines = wrap(bandLabel ? `${label} (band: ${bandLabel})` : label, (line) => PAD + lengthOf(line) <= width);
    const length = lines.length > 1 ? width : lengthOf(lines[0]);
    if (x > PAD && x + length > width) [x, y] = [PAD, y + LINE];
    const sample = {
      x1: x,
      x2: x + 14,
      y1: y - 4,
      y2: y - 4,
      stroke: colour,
      'stroke-width': 2,
      'stroke-dasharray': dashed ? '5 3' : 'none',
    };
    const name = lines.map((line, row) =>
      element('text', { x: x + 19, y: y + row * LINE, 'font-size': 11, fill: 'var(--text-muted)' }, line),
    );
    [x, y] = [x + length, y + (lines.length - 1) * LINE];
    return [element('line', sample), ...name];
  });
  return { items, bottom: y };
}

/** A file that stands alone: titled, with a legend, and with the theme's colours written out. */
function toSvg({ plot, title, warning, series }: Picture): { text: string; width: number; height: number } {
  const width = plot.width.baseVal.value + PAD;
  const titleLine = PAD + 10;
  const legend = legendOf(series, width, titleLine + LINE);
  const height = legend.bottom + plot.height.baseVal.value + 2 * PAD;
  const svg = element(
    'svg',
    { width, height, viewBox: `0 0 ${width} ${height}`, 'font-family': FONT },
    element('rect', { width, height, fill: 'var(--surface)' }),
    element(
      'text',
      { x: PAD, y: titleLine, 'font-size': 13, 'font-weight': 600, fill: 'var(--text)' },
      title,
      element('tspan', { dx: 12, 'font-size': 11, fill: 'var(--warn)' }, warning ?? ''),
    ),
    ...legend.items,
    element(
      'g',
      { transform: `translate(6 ${legend.bottom + PAD})` },
      ...[...plot.children].map((child) => child.cloneNode(true)),
    ),
  );
  const theme = getComputedStyle(plot);
  for (const attribute of [...svg.querySelectorAll('*')].flatMap((node) => [...node.attributes])) {
    attribute.value = attribute.value.replace(/^var\((--[\w-]+)\)$/, (_, name: string) => theme.getPropertyValue(name));
  }
  return { text: new XMLSerializer().serializeToString(svg), width, height };
}

function fileName(title: string): string {
  return title.toLowerCase().replace(/\W+/g, '-');
}

/** A row for each point of each curve, as it is drawn but not thinned. */
export function saveCurves(title: string, xTitle: string, series: readonly Series[]): void {
  const rows = series.flatMap(({ label, curve }) => Array.from(curve.y, (_, at) => ({ label, curve, at })));
  const column = textColumn<(typeof rows)[number]>;
  const columns = [
    column('Curve', ({ label }) => label),
    column('Step', ({ curve, at }) => curve.step[at]),
    ...(xTitle === 'Step' ? [] : [column(xTitle, ({ curve, at }) => curve.x[at])]),
    column(title, ({ curve, at }) => curve.y[at]),
    column('Band low', ({ curve, at }) => curve.band?.low[at]),
    column('Band high', ({ curve, at }) => curve.band?.high[at]),
  ];
  saveCsv(fileName(title), columns, rows);
}

export async function saveChart(picture: Picture, format: 'svg' | 'png'): Promise<void> {
  const name = `${fileName(picture.title)}.${format}`;
  const { text, width, height } = toSvg(picture);
  if (format === 'svg') return saveFile(name, new Blob([text], { type: 'image/svg+xml' }));
  const image = new Image();
  image.src = `data:image/svg+xml,${encodeURIComponent(text)}`;
  await image.decode();
  const canvas = new OffscreenCanvas(width * PNG_SCALE, height * PNG_SCALE);
  canvas.getContext('2d')?.drawImage(image, 0, 0, canvas.width, canvas.height);
  saveFile(name, await canvas.convertToBlob());
}
