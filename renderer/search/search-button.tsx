import { Search } from 'lucide-react';
import type { ComponentProps, ReactNode } from 'react';
import { Button } from '../ui/button';
import { setUpSearch } from './search-draft';

/** Opens the form of a search on a recorded build. */
export function SearchButton({ corpus, ...look }: ComponentProps<typeof Button> & { corpus: string }): ReactNode {
  return (
    <Button variant="primary" icon={Search} onClick={() => setUpSearch(corpus)} {...look}>
      Set up search
    </Button>
  );
}
