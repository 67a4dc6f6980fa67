import type { ReactNode } from 'react';
import type { Comparison } from '../../shared/reward';
import { formatCount } from '../ui/format';
import { Reward } from '../ui/reward';
import { Stat } from '../ui/stat';

export const LINKED_HELP = 'Bytes saved once duplicate inline functions have merged, as they do in a link.';
export const OBJECTS_HELP = 'Bytes saved on the sum of the object files.';

export function formatChange(before: number, after: number): string {
  return `${formatCount(before)} → ${formatCount(after)} bytes`;
}

export function SizeStat({ label, help, size }: { label: string; help: string; size: Comparison }): ReactNode {
  return <Stat label={label} help={help} value={<Reward value={size.reward} />} detail={formatChange(size.baseline, size.policy)} />;
}
