// The search's own view of a plan: a choice for each function of the build, and options for each scope.
import type { SearchSpace } from '../../../learners/searcher';
import { FULL_COST, optionNamed } from '../../../policy/plan/options';
import { ATTRIBUTES, type KeptCall, type Plan, type Tuning } from '../../../policy/plan/plan';

export interface FunctionChoice {
  /** Without it, LLVM's heuristic decides. */
  verdict?: 'always' | 'never';
  /** Exceptions to the verdict. */
  keptCalls?: KeptCall[];
  framePointer?: boolean;
  noJumpTables?: boolean;
}

export interface Choices {
  /** By name. Each module that defines a function gets its choice, so that every copy comes out alike. */
  functions: Map<string, FunctionChoice>;
  /** By the name of a module without LTO, or `LINK`. */
  options: Map<string, string[]>;
}

/** The scope of the links, and of all the modules that they optimize. */
export const LINK = '';

export function planOf({ plain, surveys }: SearchSpace, { functions, options }: Choices): Plan {
  const linkOptions = options.get(LINK) ?? [];
  const atStage = (...stages: string[]): string[] =>
    linkOptions.filter((word) => stages.includes(optionNamed(word)!.stage));
  const keptCallsTo = (names: Iterable<string>): KeptCall[] =>
    [...names].flatMap((name) => functions.get(name)?.keptCalls ?? []);

  const modules = plain.modules.map((module) => {
    const defined = surveys
      .get(module.name)!
      .defined.filter((name) => functions.has(name))
      .sort();
    const tuning: Tuning = {
      options: [FULL_COST, ...(module.lto === 'none' ? (options.get(module.name) ?? []) : atStage('optimizer'))],
      attributes: defined.flatMap((name) =>
        attributesOf(functions.get(name)!).map((text): [string, string] => [name, text]),
      ),
      keptCalls: keptCallsTo(defined),
    };
    return { ...module, tuning };
  });
  // Attributes reach a link inside the bitcode.
  const programs = plain.programs.map((program) => {
    const isLto = program.lto !== 'none';
    const own = [
      ...(isLto ? [FULL_COST, ...atStage('optimizer', 'codegen', 'import')] : []),
      ...(program.linker === 'lld' ? atStage('linker', ...(isLto ? ['pipeline'] : [])) : []),
    ];
    const keptCalls = isLto ? keptCallsTo([...functions.keys()].sort()) : [];
    return { ...program, tuning: { options: own, attributes: [], keptCalls } };
  });
  return { ...plain, modules, programs };
}

function attributesOf({ verdict, framePointer, noJumpTables }: FunctionChoice): string[] {
  return [
    ...(verdict ? [ATTRIBUTES[verdict]] : []),
    ...(framePointer ? [ATTRIBUTES.framePointer] : []),
    ...(noJumpTables ? [ATTRIBUTES.noJumpTables] : []),
  ];
}

/** Less any that name a function which the build no longer has. */
export function choicesOf({ surveys }: SearchSpace, { modules, programs }: Plan): Choices {
  const defined = new Set([...surveys.values()].flatMap((survey) => survey.defined));
  const choices: Choices = { functions: new Map(), options: new Map() };
  const choiceFor = (name: string): FunctionChoice =>
    choices.functions.get(name) ?? choices.functions.set(name, {}).get(name)!;
  const own = ({ options }: Tuning): string[] => options.filter((word) => word !== FULL_COST);
  for (const { name, lto, tuning } of modules) {
    if (lto === 'none') choices.options.set(name, own(tuning));
    for (const [subject, attribute] of tuning.attributes.filter(([each]) => defined.has(each))) {
      const choice = choiceFor(subject);
      if (attribute === ATTRIBUTES.framePointer) choice.framePointer = true;
      else if (attribute === ATTRIBUTES.noJumpTables) choice.noJumpTables = true;
      else choice.verdict = attribute === ATTRIBUTES.always ? 'always' : 'never';
    }
    for (const call of tuning.keptCalls.filter(({ callee, caller }) => defined.has(callee) && defined.has(caller))) {
      const calls = (choiceFor(call.callee).keptCalls ??= []);
      if (!calls.some(({ site }) => site === call.site)) calls.push(call);
    }
  }
  choices.options.set(LINK, [...new Set(programs.flatMap(({ tuning }) => own(tuning)))].sort());
  return choices;
}
