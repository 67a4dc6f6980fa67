import { create } from 'zustand';
import type { DoctorReport } from '../../shared/calls/system';
import { call } from '../api';

interface DoctorState {
  report?: DoctorReport;
  error?: unknown;
  busy: boolean;
}

export const useDoctor = create<DoctorState>(() => ({ busy: false }));

async function show(asking: Promise<DoctorReport>): Promise<void> {
  useDoctor.setState({ busy: true, error: undefined });
  useDoctor.setState(await asking.then((report) => ({ report, busy: false }), (error: unknown) => ({ error, busy: false })));
}

export function checkToolchain(): void {
  void show(call('system.doctor', undefined));
}

/** No path goes back to the newest usable clang. */
export function chooseClang(path: string | undefined): void {
  void show(call('system.chooseClang', { path }));
}
