import './doctor.css';
import type { ReactNode } from 'react';
import { useCall } from '../api';
import { Button } from '../ui/button';
import { Notice } from '../ui/notice';

/** Warns on any screen that nothing can be compiled yet. Shows nothing when all is well. */
export function ToolchainNotice({ onOpen }: { onOpen: () => void }): ReactNode {
  const problem = useCall('system.doctor', undefined).data?.problem;
  if (!problem) return null;
  return (
    <div className="doctor-banner">
      <Notice tone="warning" actions={<Button onClick={onOpen}>Fix the toolchain</Button>}>
        {problem}
      </Notice>
    </div>
  );
}
