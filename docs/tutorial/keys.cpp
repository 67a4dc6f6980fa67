// Writes keys to a new LevelDB database, reopens it, and checks what it reads back.
#include <cstdio>
#include <cstdlib>
#include <memory>
#include <string>

#include "leveldb/db.h"
#include "leveldb/write_batch.h"

namespace {

constexpr int kKeys = 20000;

void Require(bool holds, const std::string& problem) {
  if (holds) return;
  std::fprintf(stderr, "keys: %s\n", problem.c_str());
  std::exit(1);
}

void Check(const leveldb::Status& status) { Require(status.ok(), status.ToString()); }

std::string Key(int number) { return "key " + std::to_string(number); }
std::string Value(int number) { return "its square is " + std::to_string(number * number); }
bool IsDeleted(int number) { return number % 4 == 0; }

std::unique_ptr<leveldb::DB> Open(const char* folder, bool is_new) {
  leveldb::Options options;
  options.create_if_missing = options.error_if_exists = is_new;
  // Small enough that the keys spill into tables, which are then compacted.
  options.write_buffer_size = 64 << 10;
  leveldb::DB* db = nullptr;
  Check(leveldb::DB::Open(options, folder, &db));
  return std::unique_ptr<leveldb::DB>(db);
}

void Write(leveldb::DB& db) {
  leveldb::WriteBatch deletions;
  for (int number = 0; number < kKeys; ++number) {
    Check(db.Put({}, Key(number), Value(number)));
    if (IsDeleted(number)) deletions.Delete(Key(number));
  }
  Check(db.Write({}, &deletions));
  db.CompactRange(nullptr, nullptr);
}

int Read(leveldb::DB& db) {
  for (int number = 0; number < kKeys; ++number) {
    std::string value;
    leveldb::StringValueSink sink(&value);
    const leveldb::Status status = db.Get({}, Key(number), &sink);
    Require(IsDeleted(number) ? status.IsNotFound() : status.ok() && value == Value(number), "wrong value for " + Key(number));
  }
  int count = 0;
  const std::unique_ptr<leveldb::Iterator> cursor(db.NewIterator({}));
  for (cursor->SeekToFirst(); cursor->Valid(); cursor->Next()) ++count;
  Check(cursor->status());
  Require(count == kKeys - kKeys / 4, "wrong number of keys");
  return count;
}

}  // namespace

int main(int argc, char** argv) {
  Require(argc == 2, "name a new folder for the database");
  Write(*Open(argv[1], true));
  const int count = Read(*Open(argv[1], false));
  Check(leveldb::DestroyDB(argv[1], {}));
  std::printf("Wrote %d keys, deleted %d, and read %d back correctly.\n", kKeys, kKeys - count, count);
}
