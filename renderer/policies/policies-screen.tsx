import type { ReactNode } from 'react';
import { Screen } from '../ui/screen';

export function PoliciesScreen(): ReactNode {
  return <Screen title="Policies" />;
}
