import { loadInterpreter } from '../../../../electron/policy/tflite/litert';

/** Runs a model as LLVM would, by the places of its inputs. */
export async function loadTflite(bytes: Uint8Array) {
  const interpreter = await loadInterpreter(bytes, 0);
  return {
    inputNames: interpreter.inputKeys,
    outputNames: interpreter.outputKeys,
    /** The bytes of each output, from an observation whose features are the inputs. Without `features`, each is one int64. */
    async run(values: ArrayLike<number>, features?: { type: string; shape: number[] }[]): Promise<Buffer[]> {
      let next = 0;
      interpreter.inputKeys.forEach((_, i) => {
        const { type, shape } = features?.[i] ?? { type: 'int64_t', shape: [1] };
        interpreter.write(i, (view) => {
          for (let at = 0; at < shape.reduce((a, b) => a * b); at++) {
            if (type === 'float') view.setFloat32(4 * at, values[next++], true);
            else view.setBigInt64(8 * at, BigInt(values[next++]), true);
          }
        });
      });
      return interpreter.run().map(({ buffer }) => Buffer.from(buffer));
    },
  };
}
