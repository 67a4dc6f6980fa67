import * as z from 'zod';
import { type Calls, takes } from '../call';
import { riskSchema } from '../consent';

const pathRequestSchema = z.object({
  kind: z.enum(['folder', 'file']),
  title: z.string().optional(),
  defaultPath: z.string().optional(),
});
export type PathRequest = z.infer<typeof pathRequestSchema>;

export interface CompilerReport {
  path: string;
  version?: string;
  /** Why Whittle cannot use this compiler. */
  problem?: string;
}

export interface DoctorReport {
  version: 1;
  ok: boolean;
  /** The compiler that Whittle will use. */
  clang?: { path: string; version: string };
  /** The user's stored choice. Without one, the newest usable clang is used. */
  chosen?: string;
  candidates: CompilerReport[];
  tools: { name: string; purpose: string; path?: string }[];
  problem?: string;
  /** The one command that installs what is missing. */
  install?: string;
  cores: number;
  home: string;
}

export const systemCalls = {
  'system.doctor': takes(z.void()).gives<DoctorReport>(),
  /** Stores the choice of compiler. No path goes back to the newest usable one. */
  'system.chooseClang': takes(z.object({ path: z.string().min(1).optional() })).gives<DoctorReport>(),
  /** Stores the user's yes to what a call asked about. */
  'system.consent': takes(z.object({ risks: z.array(riskSchema) })).gives<void>(),
  /** The native dialog. Gives nothing when it is dismissed. Only where the renderer's `isDesktop` holds. */
  'system.pickPath': takes(pathRequestSchema).gives<string | undefined>(),
  /** Shows a path in the file manager. Only where the renderer's `isDesktop` holds. */
  'system.reveal': takes(z.object({ path: z.string().min(1) })).gives<void>(),
} satisfies Calls;

export interface SystemEvents {
  /** Sent to a browser in place of a desktop notification. */
  'system.notification': { title: string; body: string };
}
