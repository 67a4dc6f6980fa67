#include "ledger.h"

std::string Report(const Balances& balances) {
  std::string report;
  for (const auto& [account, balance] : balances) report += account + "=" + std::to_string(balance) + " ";
  return report;
}
