import './doctor.css';
import { type ReactNode, useEffect } from 'react';
import { Button } from '../ui/button';
import { Notice } from '../ui/notice';
import { checkToolchain, useDoctor } from './doctor-store';

/** Warns on any screen that nothing can be compiled yet. Shows nothing when all is well. */
export function ToolchainNotice({ onOpen }: { onOpen: () => void }): ReactNode {
  const problem = useDoctor((state) => state.report?.problem);
  useEffect(checkToolchain, []);
  if (!problem) return null;
  return (
    <div className="doctor-banner">
      <Notice tone="warning" actions={<Button onClick={onOpen}>Fix the toolchain</Button>}>{problem}</Notice>
    </div>
  );
}
