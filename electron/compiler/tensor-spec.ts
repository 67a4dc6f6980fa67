export const ELEMENT_BYTES = { int64_t: 8, int32_t: 4, float: 4 } as const;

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
