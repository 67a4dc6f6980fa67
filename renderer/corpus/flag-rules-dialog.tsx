import { type ReactNode, useState } from 'react';
import type { CorpusListing } from '../../shared/corpus';
import { messageOf } from '../../shared/errors';
import { shellQuote } from '../../shared/shell-quote';
import { Button } from '../ui/button';
import { Command } from '../ui/command';
import { Dialog } from '../ui/dialog';
import { ErrorNotice, Notice } from '../ui/notice';
import { openCorpus, useOpening } from './corpus-store';
import { FlagRulesFields } from './flag-rules-fields';
import { formatRules, parseRules } from './flag-rules-text';

export function FlagRulesDialog({ listing, onClose }: { listing: CorpusListing; onClose: () => void }): ReactNode {
  const [text, setText] = useState(() => formatRules(listing.flagRules));
  const [typingError, setTypingError] = useState<string>();
  const { running, error } = useOpening();
  const { root, names, exampleFlags, problems } = listing;

  async function apply(): Promise<boolean> {
    try {
      const rules = parseRules(text);
      setTypingError(undefined);
      return await openCorpus(root, rules);
    } catch (cause) {
      setTypingError(messageOf(cause));
      return false;
    }
  }

  const footer = (
    <Button busy={running} onClick={() => void apply()}>
      Apply
    </Button>
  );
  return (
    <Dialog
      wide
      title="Flag rules"
      description="Change every module's command. The corpus's own files stay as they are."
      footer={footer}
      onClose={onClose}
      submit={{ label: 'Apply and close', disabled: running, run: async () => (await apply()) && onClose() }}
    >
      <FlagRulesFields value={text} onChange={setText} />
      <ErrorNotice error={typingError ?? error} />
      {names.length > 0 ? (
        <>
          <h3>
            The flags of <span className="mono">{names[0]}</span>
          </h3>
          <Command label="flags" text={shellQuote(exampleFlags)} />
        </>
      ) : (
        <Notice tone="warning">
          No module can be used. {problems[0].name}: {problems[0].reason}.
        </Notice>
      )}
    </Dialog>
  );
}
