import { indexIn } from '../../shared/index-in';

export interface CallSite {
  /** The function being compiled. */
  caller: string;
  /** Empty outside inlining. */
  callee: string;
  /** `file:line`, where the module has debug info. */
  location?: string;
}

/** The site of each decision. Mangled names are long and repeat, so each is stored, sent and hashed once. */
export interface CallSites {
  names: string[];
  /** Indexes into `names`. */
  callers: number[];
  callees: number[];
  locations?: (string | undefined)[];
}

export function tableOfSites(sites: readonly CallSite[]): CallSites {
  const indexes = new Map<string, number>();
  const callers = sites.map(({ caller }) => indexIn(indexes, caller));
  const callees = sites.map(({ callee }) => indexIn(indexes, callee));
  const table = { names: [...indexes.keys()], callers, callees };
  return sites.some(({ location }) => location)
    ? { ...table, locations: sites.map(({ location }) => location) }
    : table;
}

export function siteAt({ names, callers, callees, locations }: CallSites, decision: number): CallSite {
  return { caller: names[callers[decision]], callee: names[callees[decision]], location: locations?.[decision] };
}

export function listOfSites(table: CallSites | undefined): CallSite[] {
  return table?.callers.map((_, decision) => siteAt(table, decision)) ?? [];
}
