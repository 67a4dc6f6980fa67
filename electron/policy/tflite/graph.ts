import { elementCount } from '../../compiler/tensor-spec';
import type { Model, Operator, OperatorName, Tensor, TensorType } from './schema';

/** Builds a TFLite graph one operator at a time. Each method returns the tensor that it produces. */
export class Graph {
  private readonly inputs: Tensor[] = [];
  private readonly operators: Operator[] = [];
  private constants = 0;

  input(name: string, type: TensorType, shape: number[]): Tensor {
    const tensor = { name, type, shape };
    this.inputs.push(tensor);
    return tensor;
  }

  floats(values: ArrayLike<number>, shape = [values.length]): Tensor {
    return { name: `constant_${this.constants++}`, type: 'float', shape, data: Float32Array.from(values) };
  }

  filled(shape: number[], value: number): Tensor {
    return this.floats(new Float32Array(elementCount({ shape })).fill(value), shape);
  }

  integers(values: number[]): Tensor {
    return {
      name: `constant_${this.constants++}`,
      type: 'int32_t',
      shape: [values.length],
      data: Int32Array.from(values),
    };
  }

  cast(x: Tensor, type: TensorType): Tensor {
    return x.type === type ? x : this.add('CAST', [x], type, x.shape);
  }

  reshape(x: Tensor, shape: number[]): Tensor {
    return this.add('RESHAPE', [x, this.integers(shape)], x.type, shape);
  }

  unary(name: 'RELU' | 'TANH' | 'NEG' | 'LOG', x: Tensor): Tensor {
    return this.add(name, [x], x.type, x.shape);
  }

  /** `y` is broadcast to the shape of `x`. */
  binary(name: 'ADD' | 'SUB' | 'MUL' | 'DIV' | 'GREATER', x: Tensor, y: Tensor): Tensor {
    return this.add(name, [x, y], name === 'GREATER' ? 'bool' : x.type, x.shape);
  }

  /** All three have one shape. */
  select(condition: Tensor, ifTrue: Tensor, ifFalse: Tensor): Tensor {
    return this.add('SELECT', [condition, ifTrue, ifFalse], ifTrue.type, ifTrue.shape);
  }

  /** The first largest along the last axis. */
  argmax(x: Tensor): Tensor {
    return this.add('ARG_MAX', [x, this.integers([x.shape.length - 1])], 'int64_t', x.shape.slice(0, -1));
  }

  /** Joins along the last axis. */
  concatenate(parts: Tensor[]): Tensor {
    const [{ type, shape }] = parts;
    const axis = shape.length - 1;
    const width = parts.reduce((total, part) => total + part.shape[axis], 0);
    return this.add('CONCATENATION', parts, type, shape.with(axis, width), axis);
  }

  /** Picks along the last axis. */
  gather(x: Tensor, columns: number[]): Tensor {
    const axis = x.shape.length - 1;
    return this.add('GATHER', [x, this.integers(columns)], x.type, x.shape.with(axis, columns.length), axis);
  }

  /** `x` is [rows, inputs], and `matrix` is [outputs][inputs]. */
  dense(x: Tensor, matrix: ArrayLike<number>, biases: ArrayLike<number>): Tensor {
    const [rows, inputs] = x.shape;
    const operands = [x, this.floats(matrix, [biases.length, inputs]), this.floats(biases)];
    return this.add('FULLY_CONNECTED', operands, 'float', [rows, biases.length]);
  }

  /** The finished model, whose outputs are named by their keys. */
  model(outputs: Record<string, Tensor>): Model {
    for (const [name, tensor] of Object.entries(outputs)) tensor.name = name;
    return { inputs: this.inputs, outputs: Object.values(outputs), operators: this.operators };
  }

  private add(name: OperatorName, inputs: Tensor[], type: TensorType, shape: number[], axis?: number): Tensor {
    const output = { name: `${name.toLowerCase()}_${this.operators.length}`, type, shape };
    this.operators.push({ name, inputs, output, axis });
    return output;
  }
}
