#pragma once
#include <map>
#include <string>
#include <vector>

struct Transfer {
  std::string from, to;
  int amount;
};
using Balances = std::map<std::string, int>;

Balances Settle(const std::vector<Transfer>& transfers);
std::string Report(const Balances& balances);
extern "C" unsigned checksum(const char* text);
