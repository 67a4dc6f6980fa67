/** Whittle does not know the user's link, so this goes wherever a linked size is shown. */
export const LINKED_ASSUMES =
  'It assumes one link of these modules by lld with --gc-sections and --icf=all, which keeps every external symbol that is not weak.';
