#pragma once

#include <future>
#include <optional>
#include <string>

#include "traces/store/trace_file.hpp"

namespace pqvp::traces {

/// Writes a trace file in a second thread while the simulation goes on. Each call first waits for the one
/// before, which bounds the memory and keeps the order. Nothing throws: a failure ends the file and nothing
/// else.
class BackgroundFile {
 public:
  explicit BackgroundFile(TraceFile file) : file_(std::move(file)) {}
  ~BackgroundFile() { wait(); }
  BackgroundFile(const BackgroundFile&) = delete;
  BackgroundFile& operator=(const BackgroundFile&) = delete;

  void add(TimelineRows rows);
  void commit(TimelineRows rows, const Ledger& ledger, const std::vector<RegionVisit>& open_regions);
  /// Commits and seals the file before it returns.
  void close(const TimelineRows& rows, const Ledger& ledger, const std::vector<RegionVisit>& open_regions,
             bool is_whole);
  /// Its cause, and what the file holds.
  const std::optional<std::string>& failure() {
    wait();
    return failure_;
  }

 private:
  template <typename Write>
  void start(Write write);
  template <typename Write>
  void guarded(const Write& write);
  void wait();
  void commit_now(const TimelineRows& rows, const Ledger& ledger,
                  const std::vector<RegionVisit>& open_regions);

  std::future<void> running_;
  // The running write owns the rest.
  std::optional<TraceFile> file_;
  std::optional<std::string> failure_;
  Picoseconds committed_time_;
  bool all_committed_ = false;
};

}  // namespace pqvp::traces
