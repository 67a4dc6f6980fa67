#include "ledger.h"

Balances Settle(const std::vector<Transfer>& transfers) {
  Balances balances;
  for (const Transfer& transfer : transfers) {
    balances[transfer.from] -= transfer.amount;
    balances[transfer.to] += transfer.amount;
  }
  return balances;
}
