import type { Cost } from '../../shared/problems/problem-info';
import { formatNumber } from '../ui/format';

export function formatGrowth(growth: number): string {
  return (growth > 0 ? '+' : '') + formatNumber(growth);
}

export function formatChange({ unit }: Cost, before: number, after: number): string {
  return `${formatNumber(before)} → ${formatNumber(after)} ${unit}`;
}
