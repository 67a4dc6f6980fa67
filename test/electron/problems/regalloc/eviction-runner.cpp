// Drives an exported model as LLVM's eviction advisor does. Each argument is a feature, as `name type count`; stdin holds floats.
#include <cstdio>
#include <cstdlib>
#include <vector>

#include "RegAllocEvictModel.h"
#include "llvm/Analysis/ReleaseModeModelRunner.h"
#include "llvm/IR/LLVMContext.h"

int main(int argc, char **argv) {
  std::vector<llvm::TensorSpec> Features;
  for (int I = 1; I < argc; I += 3) {
    const std::vector<int64_t> Shape = {std::atoi(argv[I + 2])};
    const bool IsFloat = argv[I + 1][0] == 'f';
    Features.push_back(IsFloat ? llvm::TensorSpec::createSpec<float>(argv[I], Shape) : llvm::TensorSpec::createSpec<int64_t>(argv[I], Shape));
  }

  llvm::LLVMContext Context;
  llvm::ReleaseModeModelRunner<llvm::RegAllocEvictModel> Runner(Context, Features, "index_to_evict");
  for (;;) {
    for (size_t I = 0; I < Features.size(); ++I) {
      for (size_t At = 0; At < Features[I].getElementCount(); ++At) {
        float Value;
        if (std::scanf("%f", &Value) != 1)
          return 0;
        if (Features[I].isElementType<float>())
          Runner.getTensor<float>(I)[At] = Value;
        else
          Runner.getTensor<int64_t>(I)[At] = static_cast<int64_t>(Value);
      }
    }
    std::printf("%lld\n", static_cast<long long>(Runner.evaluate<int64_t>()));
  }
}
