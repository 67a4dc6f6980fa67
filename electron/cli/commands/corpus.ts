import type { Command } from 'commander';

export function addCorpusCommand(_program: Command): void {}
