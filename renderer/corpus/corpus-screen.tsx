import type { ReactNode } from 'react';
import { Screen } from '../ui/screen';

export function CorpusScreen(): ReactNode {
  return <Screen title="Corpus" />;
}
