import path from 'node:path';
import { PROBLEM_INFO } from '../../../shared/problems/registry';
import { columnOf, elementCount, MASK_FEATURE, tensorsOf } from '../../compiler/tensor-spec';
import { writeWhole } from '../../files';
import { DEFERRED_LOGIT } from '../deferral';
import { type ActionSpace, actionSpaceOf, CONTINUOUS } from '../distributions';
import { FLOAT_LIMIT, Layout } from '../layout';
import type { Deferral, Policy } from '../policy';

const BANNER = '// Written by Whittle. Export the policy again in place of editing this file.';
const VALUES_A_LINE = 6;

const DECISIONS: Record<ActionSpace, (columns: number, mask: string) => string> = {
  binary: () => '  Decision = score(0) > 0;',
  choice: (columns, mask) => `  float Best = 0;
  Decision = -1;
  for (int Column = 0; Column < ${columns}; ++Column) {
    if (${mask}[Column] <= 0)
      continue;
    const float Score = score(Column);
    if (Decision < 0 || Score > Best) {
      Decision = Column;
      Best = Score;
    }
  }`,
  continuous: () =>
    `  Decision = std::fmin(std::fmax((score(0) + ${CONTINUOUS.offset}) * ${CONTINUOUS.scale}, 0.0f), ${CONTINUOUS.limit}.0f);`,
};

/** Writes the header and source that build the policy into LLVM, in place of TensorFlow's ahead-of-time compiler. */
export async function writeEmbeddedModel(folder: string, policy: Policy): Promise<void> {
  const name = PROBLEM_INFO[policy.problem].embeddedModel;
  await writeWhole(path.join(folder, `${name}.h`), header(name, policy));
  await writeWhole(path.join(folder, `${name}.cpp`), source(name, policy));
}

function header(name: string, { features, outputSpec }: Policy): string {
  return `${BANNER}
#ifndef WHITTLE_${name.toUpperCase()}_H
#define WHITTLE_${name.toUpperCase()}_H

#include <stdint.h>
#include <string>

namespace llvm {

/// A model for ReleaseModeModelRunner. Its buffers stay put for as long as it lives.
class ${name} final {
public:
  /// The index of "feed_<feature>", or -1 for a feature that the policy does not read.
  int LookupArgIndex(const std::string &Name) const;
  /// 0 for "fetch_<decision>", and -1 otherwise.
  int LookupResultIndex(const std::string &Name) const;
  void *arg_data(int Index);
  void *result_data(int) { return &Decision; }
  bool Run();

private:
  /// The network's output for one candidate.
  float score(int Column) const;

${tensorsOf(features)
  .map((feature, i) => `  ${feature.type} Feature${i}[${elementCount(feature)}] = {};`)
  .join('\n')}
  ${outputSpec[0].tensor_spec.type} Decision = 0;
};

} // namespace llvm

#endif
`;
}

function source(name: string, { features, inputs, network, outputSpec, deferral }: Policy): string {
  const scaledInputs = inputs.map(
    ({ feature, shape, gain, mean, spread }) => `{${feature}, ${shape === 'log'}, ${gain}, ${mean}, ${spread}}`,
  );
  const { columns } = new Layout(features);
  const tensors = tensorsOf(features);
  const row = tensors.flatMap((tensor, i) => {
    const length = elementCount(tensor);
    const places = columns > 1 && length > 1 ? ['Column'] : Array.from({ length }, (_, at) => at);
    return places
      .map((at) => `Feature${i}[${at}]`)
      .map((value) =>
        tensor.type === 'float'
          ? `${value} < ${FLOAT_LIMIT} ? ${value} : ${FLOAT_LIMIT}`
          : `static_cast<float>(${value})`,
      );
  });
  const mask = `Feature${columnOf(features, MASK_FEATURE)}`;
  // Nine digits give back every float exactly.
  const weights = Array.from(network.weights, (weight) => `${weight.toExponential(8)}f`);
  return `${BANNER}
#include "${name}.h"

#include <cmath>

namespace {

const char *const FeedNames[] = {
${rows(
  tensors.map((feature) => JSON.stringify(`feed_${feature.name}`)),
  1,
)}
};

/// One input of the network: (shape(feature * Gain) - Mean) / Spread, where shape is a signed log or tanh.
struct ScaledInput {
  int Feature;
  bool IsLog;
  double Gain, Mean, Spread;
};

const ScaledInput Inputs[] = {
${rows(scaledInputs, 1)}
};

const int LayerCount = ${network.sizes.length - 1};
const int Sizes[] = {${network.sizes.join(', ')}};
const int Widest = ${Math.max(...network.sizes)};

/// Each layer in turn: its matrix as [output][input], then its biases.
const float Weights[] = {
${rows(weights, VALUES_A_LINE)}
};

} // namespace

int llvm::${name}::LookupArgIndex(const std::string &Name) const {
  for (int I = 0; I < ${tensors.length}; ++I)
    if (Name == FeedNames[I])
      return I;
  return -1;
}

int llvm::${name}::LookupResultIndex(const std::string &Name) const {
  return Name == ${JSON.stringify(`fetch_${outputSpec[0].logging_name}`)} ? 0 : -1;
}

void *llvm::${name}::arg_data(int Index) {
  void *const Buffers[] = {
${rows(
  tensors.map((_, i) => `Feature${i}`),
  VALUES_A_LINE,
)}
  };
  return Buffers[Index];
}

float llvm::${name}::score(int Column) const {
  const float Row[] = {
${rows([...row, `Column == ${columns - 1} ? 1.0f : 0.0f`], 1)}
  };
${deferral ? deferring(deferral) : ''}  float Values[2][Widest];
  for (int I = 0; I < Sizes[0]; ++I) {
    const ScaledInput &Input = Inputs[I];
    const double X = Row[Input.Feature] * Input.Gain;
    const double Shaped = Input.IsLog ? std::copysign(std::log1p(std::fabs(X)), X) : std::tanh(X);
    Values[0][I] = static_cast<float>((Shaped - Input.Mean) / Input.Spread);
  }

  const float *Matrix = Weights;
  for (int Layer = 1; Layer <= LayerCount; ++Layer) {
    const int Width = Sizes[Layer - 1];
    const float *In = Values[(Layer - 1) % 2];
    const float *Biases = Matrix + Sizes[Layer] * Width;
    for (int Unit = 0; Unit < Sizes[Layer]; ++Unit) {
      double Sum = Biases[Unit];
      for (int I = 0; I < Width; ++I)
        Sum += static_cast<double>(Matrix[Unit * Width + I]) * In[I];
      Values[Layer % 2][Unit] = Layer < LayerCount && Sum < 0 ? 0.0f : static_cast<float>(Sum);
    }
    Matrix = Biases + Sizes[Layer];
  }
  return Values[LayerCount % 2][0];
}

bool llvm::${name}::Run() {
${DECISIONS[actionSpaceOf(features, outputSpec[0].tensor_spec)](columns, mask)}
  return true;
}
`;
}

function deferring({ ranges, rule }: Deferral): string {
  const literal = (value: number): string => value.toExponential();
  const outside = ranges.map(
    ({ feature, low, high }) => `Row[${feature}] < ${literal(low)} || Row[${feature}] > ${literal(high)}`,
  );
  return `  // Far from the calls that the network was trained on, LLVM's own rule answers.
  if (${outside.join(' ||\n      ')})
    return Row[${rule.feature}] > ${literal(rule.atMost)} ? -${DEFERRED_LOGIT} : ${DEFERRED_LOGIT};

`;
}

function rows(values: string[], perLine: number): string {
  const lines: string[] = [];
  for (let i = 0; i < values.length; i += perLine) lines.push(`  ${values.slice(i, i + perLine).join(', ')},`);
  return lines.join('\n');
}
