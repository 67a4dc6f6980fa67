export const ELEMENT_BYTES = { int64_t: 8, int32_t: 4, float: 4 } as const;
/** Where a decision is a choice among candidates, this has an element for each, and marks the legal ones. */
export const MASK_FEATURE = 'mask';

/** A tensor as LLVM describes it, on the advisor channel and in `output_spec.json`. */
export interface TensorSpec {
  name: string;
  port: number;
  type: keyof typeof ELEMENT_BYTES;
  shape: number[];
}

export function elementCount(spec: Pick<TensorSpec, 'shape'>): number {
  return spec.shape.reduce((count, extent) => count * extent, 1);
}

export function byteSize(spec: TensorSpec): number {
  return elementCount(spec) * ELEMENT_BYTES[spec.type];
}

/** The place of a feature among the others; -1 when this compiler does not send it. */
export function columnOf(features: readonly TensorSpec[], name: string): number {
  return features.findIndex((feature) => feature.name === name);
}

/**
 * A policy reads single numbers, and a number for each candidate. Any other tensor, such as an IR2Vec embedding, would
 * pass for candidates, so each of its numbers is a feature of its own: `name[0]`, `name[1]` and so on.
 */
export function readableFeatures(tensors: readonly TensorSpec[]): TensorSpec[] {
  const candidates = tensors.find(({ name }) => name === MASK_FEATURE)?.shape.join();
  return tensors.flatMap((tensor) => {
    const length = elementCount(tensor);
    if (length === 1 || tensor.shape.join() === candidates) return tensor;
    return Array.from({ length }, (_, at) => ({ ...tensor, name: `${tensor.name}[${at}]`, shape: [1] }));
  });
}

export function tensorNameOf(feature: string): string {
  return feature.replace(/\[\d+\]$/, '');
}

/** The compiler's tensors again, from the features that `readableFeatures` made of them. */
export function tensorsOf(features: readonly TensorSpec[]): TensorSpec[] {
  const tensors: TensorSpec[] = [];
  for (const feature of features) {
    const [name, last] = [tensorNameOf(feature.name), tensors.at(-1)];
    if (name !== feature.name && name === last?.name) last.shape = [elementCount(last) + 1];
    else tensors.push({ ...feature, name });
  }
  return tensors;
}
