// LiteRT's WebAssembly build, through its own bindings: the JavaScript wrapper has no int64 tensors.
import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import path from 'node:path';
import { compileFunction } from 'node:vm';

const require = createRequire(import.meta.url);
const script = path.resolve(
  import.meta.dirname,
  '../../../../node_modules/@litertjs/core/wasm/litert_wasm_compat_internal.js',
);

function items(vector) {
  return Array.from({ length: vector.size() }, (_, i) => vector.get(i));
}

export async function loadTflite(bytes: Uint8Array) {
  // The script is CommonJS inside a package of ES modules.
  const factory = compileFunction(`${readFileSync(script, 'utf8')}\nreturn ModuleFactory;`, ['require', '__dirname']);
  const wasm = await factory(require, path.dirname(script))({ print() {}, printErr() {} });
  const environment = wasm.LiteRtEnvironment.create(null);
  const address = wasm._malloc(bytes.length);
  wasm.HEAPU8.set(bytes, address);
  const model = wasm.loadModel(environment, address, bytes.length);
  const compiled = await wasm.compileModel(environment, model, { accelerator: 'wasm', cpuOptions: { numThreads: 1 } });
  const signature = model.getSignature(0);
  const inputNames: string[] = items(signature.inputNames());
  const buffers = inputNames.map((_, i) => {
    const type = model.getInputTensorType(0, i);
    return wasm.LiteRtTensorBuffer.createManaged(
      environment,
      wasm.LiteRtTensorBufferType.HOST_MEMORY,
      type,
      type.bytes(),
    );
  });

  return {
    inputNames,
    outputNames: items(signature.outputNames()) as string[],
    /** The bytes of each output, from an observation whose features are the inputs. Without `features`, each is one int64. */
    async run(values: ArrayLike<number>, features?: { type: string; shape: number[] }[]): Promise<Buffer[]> {
      let next = 0;
      buffers.forEach((buffer, i) => {
        const { type, shape } = features?.[i] ?? { type: 'int64_t', shape: [1] };
        const view = new DataView(wasm.HEAPU8.buffer);
        const start = buffer.lock(wasm.LiteRtTensorBufferLockMode.WRITE);
        for (let at = 0; at < shape.reduce((a, b) => a * b); at++) {
          if (type === 'float') view.setFloat32(start + 4 * at, values[next++], true);
          else view.setBigInt64(start + 8 * at, BigInt(values[next++]), true);
        }
        buffer.unlock();
      });
      return (await compiled.run(0, buffers)).map((output) => {
        const start = output.lock(wasm.LiteRtTensorBufferLockMode.READ);
        const copy = Buffer.from(wasm.HEAPU8.subarray(start, start + output.packedSize()));
        output.unlock();
        output.delete();
        return copy;
      });
    },
  };
}
