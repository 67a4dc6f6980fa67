cmake_minimum_required(VERSION 3.16)
project(ledger C CXX)
set(CMAKE_CXX_STANDARD 17)
add_executable(ledger main.cpp accounts.cpp report.cpp checksum.c)
