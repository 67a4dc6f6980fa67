import { create } from 'zustand';
import { persist } from 'zustand/middleware';
import type { MetricName } from '../../shared/metrics';

interface Comparison {
  /** The runs that were last compared. */
  runIds?: string[];
  groupSeeds: boolean;
  /** Absent until the user chooses some. */
  metrics?: MetricName[];
}

export const useComparison = create(
  persist<Comparison>(() => ({ groupSeeds: true }), { name: 'whittle-compare', version: 1 }),
);
