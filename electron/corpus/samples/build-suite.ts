import path from 'node:path';
import type { CallContext } from '../../../shared/call';
import type { SuiteSplit } from '../../../shared/corpus';
import { UserError } from '../../../shared/errors';
import { buildSample, type SampleRequest } from './samples';
import { type Project, projectNamed, SUITE } from './suite';

/** The projects of these names and splits. Either left out means all. */
export function chooseProjects(names?: string[], splits?: SuiteSplit[]): Project[] {
  const unknown = names?.filter((name) => !projectNamed(name)) ?? [];
  if (unknown.length > 0)
    throw new UserError(`The suite has no ${unknown.join(', ')}. "whittle corpus suite --list" names its projects.`);
  const chosen = SUITE.filter(
    ({ name, split }) => (names?.includes(name) ?? true) && (splits?.includes(split) ?? true),
  );
  if (chosen.length === 0)
    throw new UserError('None of the projects named is in that split. Leave out --only or --split.');
  return chosen;
}

/** Records a project in its folder within `out`, unless it is there already, and gives that folder. */
export async function buildProject(
  { name }: Project,
  { out, ...settings }: Omit<SampleRequest, 'name'>,
  context: CallContext,
): Promise<string> {
  return (await buildSample({ name, out: path.join(out, name), ...settings }, context)).root;
}
