const MINUS = '−';
const whole = new Intl.NumberFormat('en-US', { maximumFractionDigits: 0 });
const threeDigits = new Intl.NumberFormat('en-US', { maximumSignificantDigits: 3 });

/** Signs the digits of a magnitude, unless they were rounded to nothing. */
function signed(value: number, digits: string, plus = ''): string {
  if (!/[1-9]/.test(digits)) return digits;
  return (value < 0 ? MINUS : plus) + digits;
}

export function formatCount(value: number): string {
  return signed(value, whole.format(Math.abs(value)));
}

/** Three significant digits, but never less than the whole part. */
export function formatNumber(value: number): string {
  const size = Math.abs(value);
  if (size !== 0 && size < 1e-4) return signed(value, size.toExponential(1));
  return size >= 1000 ? formatCount(value) : signed(value, threeDigits.format(size));
}

export function formatBytes(bytes: number): string {
  const units = ['B', 'kB', 'MB', 'GB'];
  let size = Math.abs(Math.round(bytes));
  while (size >= 999.5 && units.length > 1) {
    size /= 1000;
    units.shift();
  }
  return `${signed(bytes, threeDigits.format(size))} ${units[0]}`;
}

export function formatPercent(share: number, decimals = 1): string {
  return `${signed(share, Math.abs(share * 100).toFixed(decimals))}%`;
}

/** A share saved over LLVM's heuristic, always with its sign. */
export function formatReward(share: number): string {
  return `${signed(share, Math.abs(share * 100).toFixed(2), '+')}%`;
}

export function formatDuration(seconds: number): string {
  const total = Math.round(seconds);
  const pad = (part: number): string => String(Math.floor(part)).padStart(2, '0');
  if (total < 60) return `${total}s`;
  if (total < 3600) return `${Math.floor(total / 60)}m ${pad(total % 60)}s`;
  return `${Math.floor(total / 3600)}h ${pad((total % 3600) / 60)}m`;
}

export function formatAgo(time: string, now = Date.now()): string {
  const minutes = Math.floor((now - Date.parse(time)) / 60_000);
  if (minutes < 1) return 'just now';
  if (minutes < 60) return `${minutes} min ago`;
  if (minutes < 24 * 60) return `${Math.floor(minutes / 60)} h ago`;
  return new Date(time).toLocaleDateString('en-US', { dateStyle: 'medium' });
}

export function plural(count: number, noun: string, nouns = `${noun}s`): string {
  return `${formatCount(count)} ${count === 1 ? noun : nouns}`;
}

export function folderName(path: string): string {
  return path.split('/').findLast(Boolean) ?? path;
}
