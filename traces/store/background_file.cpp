#include "traces/store/background_file.hpp"

#include <fmt/core.h>

#include <memory>
#include <utility>

#include "models/base/quantity.hpp"

namespace pqvp::traces {

template <typename Write>
void BackgroundFile::guarded(const Write& write) {
  if (!file_) return;
  try {
    write();
  } catch (const std::exception& error) {
    file_.reset();
    failure_ = fmt::format("{}; {}", error.what(),
                           all_committed_
                               ? "the trace is whole only with the -wal file beside it"
                               : "the trace is incomplete and stops at " + readable_time(committed_time_));
  }
}

template <typename Write>
void BackgroundFile::start(Write write) {
  wait();
  // If the system refuses a thread, the task is deferred to `wait`. The failed attempt must not have emptied
  // it.
  const auto task = [this, kept = std::make_shared<Write>(std::move(write))] { guarded(*kept); };
  running_ = std::async(task);
}

void BackgroundFile::wait() {
  if (running_.valid()) running_.get();
}

void BackgroundFile::add(TimelineRows rows) {
  start([this, rows = std::move(rows)] { file_->add(rows); });
}

void BackgroundFile::commit(TimelineRows rows, const Ledger& ledger,
                            const std::vector<RegionVisit>& open_regions) {
  start([this, rows = std::move(rows), ledger, open_regions] { commit_now(rows, ledger, open_regions); });
}

void BackgroundFile::close(const TimelineRows& rows, const Ledger& ledger,
                           const std::vector<RegionVisit>& open_regions, bool is_whole) {
  wait();
  guarded([&] {
    commit_now(rows, ledger, open_regions);
    all_committed_ = is_whole;
    file_->seal();
  });
  file_.reset();
}

void BackgroundFile::commit_now(const TimelineRows& rows, const Ledger& ledger,
                                const std::vector<RegionVisit>& open_regions) {
  file_->add(rows);
  file_->commit(ledger, open_regions);
  committed_time_ = ledger.end.time;
}

}  // namespace pqvp::traces
