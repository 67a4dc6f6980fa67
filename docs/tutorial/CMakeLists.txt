# Builds keys.cpp with LevelDB 1.20, whose sources lie beside this file in leveldb/.
cmake_minimum_required(VERSION 3.16)
project(keys CXX)

file(GLOB sources leveldb/db/*.cc leveldb/table/*.cc leveldb/util/*.cc leveldb/port/*.cc)
list(FILTER sources EXCLUDE REGEX "/([^/]*(test|bench)[^/]*|leveldbutil|c)\\.cc$")
find_package(Threads REQUIRED)

add_executable(keys keys.cpp ${sources})
target_include_directories(keys PRIVATE leveldb leveldb/include)
target_compile_definitions(keys PRIVATE NDEBUG LEVELDB_PLATFORM_POSIX $<IF:$<PLATFORM_ID:Darwin>,OS_MACOSX,OS_LINUX>)
target_link_libraries(keys PRIVATE Threads::Threads)

# What a build for size does already, with or without a policy.
target_compile_options(keys PRIVATE -std=c++17 -Oz -fno-exceptions -fno-rtti -ffunction-sections -fdata-sections)
target_link_options(keys PRIVATE $<IF:$<PLATFORM_ID:Darwin>,LINKER:-dead_strip,LINKER:--gc-sections>)
