import * as z from 'zod';

/** Edits to every command of a corpus, with ml-compiler-opt's meaning. */
export const flagRulesSchema = z.strictObject({
  add: z.array(z.string()).default([]),
  delete: z.array(z.string()).default([]),
  replace: z.record(z.string(), z.string()).default({}),
});
export type FlagRules = z.infer<typeof flagRulesSchema>;

export function countRules(rules: FlagRules | undefined): number {
  return rules ? rules.add.length + rules.delete.length + Object.keys(rules.replace).length : 0;
}
