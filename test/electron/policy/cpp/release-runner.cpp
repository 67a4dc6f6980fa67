// Drives an exported model as LLVM's inliner does. The arguments name the features; stdin holds the observations.
#include <cstdio>
#include <vector>

#include "InlinerSizeModel.h"
#include "llvm/Analysis/ReleaseModeModelRunner.h"
#include "llvm/IR/LLVMContext.h"

int main(int argc, char **argv) {
  std::vector<llvm::TensorSpec> Features;
  for (int I = 1; I < argc; ++I)
    Features.push_back(llvm::TensorSpec::createSpec<int64_t>(argv[I], {1}));

  llvm::LLVMContext Context;
  llvm::ReleaseModeModelRunner<llvm::InlinerSizeModel> Runner(Context, Features, "inlining_decision");
  size_t Next = 0;
  for (long long Value; std::scanf("%lld", &Value) == 1;) {
    *Runner.getTensor<int64_t>(Next) = Value;
    Next = (Next + 1) % Features.size();
    if (Next == 0)
      std::printf("%lld\n", static_cast<long long>(Runner.evaluate<int64_t>()));
  }
}
