import type { ReactNode } from 'react';
import { groupRisks } from '../../shared/consent';
import { useConsentRequests } from '../api/consent-requests';
import { Button } from '../ui/button';
import { CodeBlock } from '../ui/command';
import { Dialog } from '../ui/dialog';

/** Opens over any screen whose call needs consent. */
export function ConsentDialog(): ReactNode {
  const request = useConsentRequests(({ requests }) => requests.at(0));
  if (!request) return null;
  const { key, risks, answer } = request;
  return (
    <Dialog
      key={key}
      title="Allow this to run?"
      onClose={() => answer(false)}
      description="This does more than compile. Allow it only if you trust where it came from. Whittle remembers a yes."
      footer={
        <>
          <Button autoFocus onClick={() => answer(false)}>
            Do not run
          </Button>
          <Button variant="danger" onClick={() => answer(true)}>
            Allow
          </Button>
        </>
      }
    >
      {groupRisks(risks).map(({ heading, lines }) => (
        <div key={heading} className="stack">
          <p className="notice-text">{heading}</p>
          <CodeBlock text={lines.join('\n')} label="what would run" wrapped />
        </div>
      ))}
    </Dialog>
  );
}
