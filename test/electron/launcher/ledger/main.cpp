#include <cstdio>

#include "ledger.h"

int main() {
  std::vector<Transfer> transfers;
  for (int amount = 1; amount <= 10; ++amount) transfers.push_back({"cash", amount % 2 ? "food" : "rent", amount});
  const std::string report = Report(Settle(transfers));
  std::printf("%s%u\n", report.c_str(), checksum(report.c_str()));
}
