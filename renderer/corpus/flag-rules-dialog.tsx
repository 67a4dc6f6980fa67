import { type ReactNode, useState } from 'react';
import type { CorpusListing } from '../../shared/corpus';
import { messageOf } from '../../shared/errors';
import { shellQuote } from '../../shared/shell-quote';
import { Button } from '../ui/button';
import { Command } from '../ui/command';
import { Dialog } from '../ui/dialog';
import { TextField } from '../ui/fields';
import { ErrorNotice, Notice } from '../ui/notice';
import { openCorpus, useOpening } from './corpus-store';
import { formatRules, parseRules, type RulesText } from './flag-rules-text';

const FIELDS: { rule: keyof RulesText; label: string; help: string; placeholder: string }[] = [
  { rule: 'add', label: 'Add', help: 'These go at the end of each clang -cc1 command.', placeholder: '-ffunction-sections' },
  { rule: 'delete', label: 'Delete', help: 'Each flag that starts so goes, with its value.', placeholder: '-debug-info-kind' },
  { rule: 'replace', label: 'Replace', help: 'A new value for a flag that every module has.', placeholder: '-target-cpu=znver3' },
];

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
    <>
      <Button busy={running} onClick={() => void apply()}>Apply</Button>
      <Button type="submit" variant="primary" disabled={running}>Apply and close</Button>
    </>
  );
  return (
    <Dialog
      wide title="Flag rules" description="Change every module's command. The corpus's own files stay as they are."
      footer={footer} onClose={onClose} onSubmit={() => void apply().then((applied) => applied && onClose())}
    >
      <div className="columns">
        {FIELDS.map(({ rule, ...field }) => (
          <TextField key={rule} {...field} mono multiline value={text[rule]} onChange={(next) => setText({ ...text, [rule]: next })} />
        ))}
      </div>
      <ErrorNotice error={typingError ?? error} />
      {names.length > 0 ? (
        <>
          <h3>The flags of <span className="mono">{names[0]}</span></h3>
          <Command label="flags" text={shellQuote(exampleFlags)} />
        </>
      ) : <Notice tone="warning">No module can be used. {problems[0].name}: {problems[0].reason}.</Notice>}
    </Dialog>
  );
}
