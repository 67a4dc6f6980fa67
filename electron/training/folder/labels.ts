import path from 'node:path';
import * as z from 'zod';
import { RUN_COLOURS, runLabelsSchema, sweepSchema } from '../../../shared/run-summary';
import { ifPresent, readJson, writeJson } from '../../files';

const storedLabelsSchema = runLabelsSchema.extend({ version: z.literal(1), sweep: sweepSchema.optional() });
/** `RUN/labels.json`. It lies in the run folder so that it moves with the run. */
export type StoredLabels = z.infer<typeof storedLabelsSchema>;

export function readLabels(root: string): Promise<StoredLabels | undefined> {
  return ifPresent(readJson(path.join(root, 'labels.json'), storedLabelsSchema));
}

export function writeLabels(root: string, labels: StoredLabels): Promise<void> {
  return writeJson(path.join(root, 'labels.json'), labels);
}

/** The first of the colours that the fewest runs have. */
export function freeColour(taken: readonly string[]): string {
  const uses = (colour: string): number => taken.filter((other) => other === colour).length;
  return Object.values(RUN_COLOURS).toSorted((a, b) => uses(a) - uses(b))[0];
}
