/** Running averages of the gradient and of its square. */
export interface Moments {
  mean: Float32Array;
  square: Float32Array;
  updates: number;
}

const MEAN_DECAY = 0.9;
const SQUARE_DECAY = 0.999;
const EPSILON = 1e-8;

export function zeroMoments(size: number): Moments {
  return { mean: new Float32Array(size), square: new Float32Array(size), updates: 0 };
}

/** One step of Adam down the gradient, in place. */
export function adam(weights: Float32Array, gradient: Float32Array, moments: Moments, learningRate: number): void {
  const { mean, square } = moments;
  moments.updates++;
  const rate = (learningRate * Math.sqrt(1 - SQUARE_DECAY ** moments.updates)) / (1 - MEAN_DECAY ** moments.updates);
  for (let i = 0; i < weights.length; i++) {
    mean[i] = MEAN_DECAY * mean[i] + (1 - MEAN_DECAY) * gradient[i];
    square[i] = SQUARE_DECAY * square[i] + (1 - SQUARE_DECAY) * gradient[i] * gradient[i];
    weights[i] -= (rate * mean[i]) / (Math.sqrt(square[i]) + EPSILON);
  }
}

/** One step of gradient descent with momentum, in place. */
export function momentum(weights: Float32Array, gradient: Float32Array, moments: Moments, learningRate: number): void {
  const { mean } = moments;
  moments.updates++;
  const rate = learningRate / (1 - MEAN_DECAY ** moments.updates);
  for (let i = 0; i < weights.length; i++) {
    mean[i] = MEAN_DECAY * mean[i] + (1 - MEAN_DECAY) * gradient[i];
    weights[i] -= rate * mean[i];
  }
}
