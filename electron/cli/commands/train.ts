import type { Command } from 'commander';

export function addTrainCommand(_program: Command): void {}
