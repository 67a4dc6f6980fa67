import type { ReactNode } from 'react';
import { Screen } from '../ui/screen';

export function DoctorScreen(): ReactNode {
  return <Screen title="Toolchain" />;
}
