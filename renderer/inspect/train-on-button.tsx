import { useMutation } from '@tanstack/react-query';
import { GitFork } from 'lucide-react';
import type { ReactNode } from 'react';
import { keyOf, type ModuleKey } from '../../shared/inspection';
import { MAX_NAME_LENGTH, type RunDetail, type RunSummary } from '../../shared/run-summary';
import { call, useCall } from '../api';
import { navigate } from '../app/navigation';
import { Button } from '../ui/button';
import { folderName } from '../ui/format';
import { toastError } from '../ui/toast';

interface TrainOnProps {
  run: RunSummary;
  module: ModuleKey;
  /** That of the checkpoint to go on from. */
  step: number;
}

/** Shows nothing for a module that is in training already. */
export function TrainOnButton({ run, module, step }: TrainOnProps): ReactNode {
  const detail = useCall('runs.detail', { id: run.id }).data;
  async function fork({ config, checkpoints }: RunDetail): Promise<void> {
    const initialPolicy = checkpoints.find((checkpoint) => checkpoint.step === step)?.path;
    const runId = await call('runs.launch', {
      name: `${run.name}, with ${folderName(module.name)}`.slice(0, MAX_NAME_LENGTH),
      config: { ...config, initialPolicy, trainOn: [...(config.trainOn ?? []), module.name] },
    });
    navigate({ screen: 'run', runId });
  }
  const { mutate, isPending } = useMutation({ mutationFn: fork, onError: toastError });
  const split = detail?.setup?.modules.find((other) => keyOf(other) === keyOf(module))?.split;
  if (!detail?.checkpoints.some((checkpoint) => checkpoint.step === step) || split === 'train') return null;
  return (
    <Button
      icon={GitFork}
      disabled={isPending}
      title={`Starts a run from step ${step}, in which this module moves from ${split} to training.`}
      onClick={() => mutate(detail)}
    >
      Fork and train on it
    </Button>
  );
}
