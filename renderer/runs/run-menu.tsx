import { Copy, FolderOpen, GitFork, Package, Pencil, Search, Terminal, Trash2 } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import type { RunSummary } from '../../shared/run-summary';
import { call, isDesktop } from '../api';
import { navigate, useRoute } from '../app/navigation';
import { isSearch } from '../experiment/catalogue';
import { Menu, type MenuItem } from '../ui/menu';
import { toastError } from '../ui/toast';
import { BundleDialog } from './bundle-dialogs';
import { cloneRun, control, deleteRuns, RUN_CONTROLS, searchAgain } from './run-actions';
import { CommandDialog, ForkDialog, LabelsDialog } from './run-dialogs';

const DIALOGS = { labels: LabelsDialog, fork: ForkDialog, command: CommandDialog, bundle: BundleDialog };

export function RunMenu({ run, withControls }: { run: RunSummary; withControls?: boolean }): ReactNode {
  const [open, setOpen] = useState<keyof typeof DIALOGS>();
  const route = useRoute();
  const attempt = (work: () => Promise<unknown>) => (): void => void work().catch(toastError);
  // A dialog gives the focus back to where it found it, so the menu must first have given it back to its button.
  const show = (dialog: keyof typeof DIALOGS) => (): void => void setTimeout(() => setOpen(dialog), 20);

  async function remove(): Promise<void> {
    await deleteRuns([run]);
    if (route.screen === 'run' && route.runId === run.id) navigate({ screen: 'runs' }, { replace: true });
  }

  const controls = RUN_CONTROLS.filter(({ appliesTo }) => withControls && appliesTo(run));
  const reveal = {
    label: 'Show folder',
    icon: FolderOpen,
    onSelect: attempt(() => call('system.reveal', { path: run.root })),
  };
  const goOn = isSearch(run.settings)
    ? { label: 'Search again from this plan', icon: Search, onSelect: () => searchAgain(run) }
    : { label: 'Fork from a checkpoint…', icon: GitFork, onSelect: show('fork') };
  const items: MenuItem[] = [
    ...controls.map((action) => ({
      label: action.label,
      icon: action.icon,
      onSelect: attempt(() => control(action, [run])),
    })),
    { label: 'Name, notes and colour…', icon: Pencil, onSelect: show('labels') },
    { label: 'Clone', icon: Copy, onSelect: attempt(() => cloneRun(run)) },
    { ...goOn, disabled: run.status.step < 0 },
    { label: 'Reproduce…', icon: Terminal, onSelect: show('command') },
    { label: 'Bundle…', icon: Package, onSelect: show('bundle') },
    ...(isDesktop ? [reveal] : []),
    { label: 'Delete', icon: Trash2, danger: true, onSelect: attempt(remove) },
  ];
  const OpenDialog = open && DIALOGS[open];
  return (
    <>
      <Menu label={`Actions for ${run.name}`} items={items} />
      {OpenDialog && <OpenDialog run={run} onClose={() => setOpen(undefined)} />}
    </>
  );
}
