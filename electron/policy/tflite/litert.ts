// LiteRT's WebAssembly build, through its own bindings: its JavaScript wrapper has no 64-bit tensors, and answers late.
import { createRequire } from 'node:module';
import { distPath } from '../../paths';

interface TensorBuffer {
  lock(mode: unknown): number;
  unlock(): void;
  packedSize(): number;
  delete(): void;
}

interface Names {
  size(): number;
  get(index: number): string;
}

interface LiteModel {
  getSignature(index: number): { inputNames(): Names; outputNames(): Names };
  getInputTensorType(signature: number, input: number): { bytes(): number };
}

interface Bindings {
  HEAPU8: Uint8Array;
  _malloc(bytes: number): number;
  LiteRtEnvironment: { create(gpu: null): unknown };
  LiteRtTensorBuffer: {
    createManaged(environment: unknown, kind: unknown, type: unknown, bytes: number): TensorBuffer;
  };
  LiteRtTensorBufferType: { HOST_MEMORY: unknown };
  LiteRtTensorBufferLockMode: { READ: unknown; WRITE: unknown };
  loadModel(environment: unknown, address: number, bytes: number): LiteModel;
  compileModel(
    environment: unknown,
    model: LiteModel,
    options: object,
  ): { run(signature: number, inputs: TensorBuffer[]): TensorBuffer[] };
}

/** One signature of a model. Its inputs start as zeros, and keep their values from one run to the next. */
export interface Interpreter {
  inputKeys: string[];
  outputKeys: string[];
  /** The view is good only during the call. */
  write(input: number, fill: (bytes: DataView) => void): void;
  /** The bytes of each output. */
  run(): DataView[];
}

/** Each has a runtime of its own, which goes with it. What LiteRT refuses is thrown in its own words. */
export async function loadInterpreter(tflite: Uint8Array, signature: number): Promise<Interpreter> {
  const complaints = new Set<string>();
  const printErr = (line: string): unknown =>
    line.startsWith('ERROR') && complaints.add(line.replace(/^ERROR: (\[.*?\] ?)?/, ''));
  const glue = distPath('litert', 'litert.cjs');
  const wasm = (await createRequire(glue)(glue)({ print() {}, printErr })) as Bindings;
  // A run that fails returns as if it had not, and only its log tells.
  const explained = <Result>(work: () => Result): Result => {
    try {
      const result = work();
      if (complaints.size === 0) return result;
    } catch (error) {
      if (complaints.size === 0) throw error;
    }
    throw new Error([...complaints].join('\n'));
  };
  const locked = <Result>(buffer: TensorBuffer, mode: 'READ' | 'WRITE', use: (start: number) => Result): Result => {
    const result = use(buffer.lock(wasm.LiteRtTensorBufferLockMode[mode]));
    buffer.unlock();
    return result;
  };

  return explained(() => {
    const environment = wasm.LiteRtEnvironment.create(null);
    const address = wasm._malloc(tflite.length);
    wasm.HEAPU8.set(tflite, address);
    const model = wasm.loadModel(environment, address, tflite.length);
    const compiled = wasm.compileModel(environment, model, { accelerator: 'wasm', cpuOptions: { numThreads: 1 } });
    const names = model.getSignature(signature);
    const [inputKeys, outputKeys] = [names.inputNames(), names.outputNames()].map((list) =>
      Array.from({ length: list.size() }, (_, index) => list.get(index)),
    );
    const inputs = inputKeys.map((_, index) => {
      const type = model.getInputTensorType(signature, index);
      const buffer = wasm.LiteRtTensorBuffer.createManaged(
        environment,
        wasm.LiteRtTensorBufferType.HOST_MEMORY,
        type,
        type.bytes(),
      );
      locked(buffer, 'WRITE', (start) => wasm.HEAPU8.fill(0, start, start + type.bytes()));
      return { buffer, bytes: type.bytes() };
    });
    const buffers = inputs.map(({ buffer }) => buffer);
    return {
      inputKeys,
      outputKeys,
      write: (input, fill) =>
        locked(buffers[input], 'WRITE', (start) => fill(new DataView(wasm.HEAPU8.buffer, start, inputs[input].bytes))),
      run: () =>
        explained(() => compiled.run(signature, buffers)).map((output) => {
          const copy = locked(output, 'READ', (start) => wasm.HEAPU8.slice(start, start + output.packedSize()));
          output.delete();
          return new DataView(copy.buffer);
        }),
    };
  });
}
