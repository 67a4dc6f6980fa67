export function corpusName(root: string): string {
  return root.split('/').findLast(Boolean) ?? root;
}
