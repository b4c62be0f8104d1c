#include "traces/store/window_counts.hpp"

#include <algorithm>
#include <tuple>
#include <utility>

namespace pqvp::traces {
namespace {

/// A count that covers this many equal windows takes one row for them all, so its cost does not grow with its
/// length. Each of those windows is then within one count of its exact share.
constexpr std::uint64_t kShortestSharedRun = 64;

auto time_order_of(const WindowRun& run) {
  return std::tuple(run.interval.begin.value, run.interval.end.value, run.windows);
}

bool continues(const WindowRow& earlier, const WindowRow& later) {
  const WindowRun& a = earlier.run;
  const WindowRun& b = later.run;
  return a.activity == b.activity && a.region == b.region && a.interval.end == b.interval.begin &&
         a.interval.length().value / a.windows == b.interval.length().value / b.windows &&
         earlier.count % a.windows == 0 && later.count % b.windows == 0 &&
         earlier.count / a.windows == later.count / b.windows;
}

void append(std::vector<WindowRow>& rows, const WindowRow& row) {
  if (rows.empty() || !continues(rows.back(), row)) return rows.push_back(row);
  rows.back().run.interval.end = row.run.interval.end;
  rows.back().run.windows += row.run.windows;
  rows.back().count += row.count;
}

}  // namespace

void WindowCounts::spread(ActivityId activity, std::uint64_t amount, Interval interval, RegionId region) {
  if (index_of(activity) >= activities_.size()) activities_.resize(index_of(activity) + 1);
  Activity& own = activities_[index_of(activity)];
  std::vector<WindowRow>& rows = own.rows[region];
  Picoseconds time = interval.begin;
  std::uint64_t placed = 0;
  while (placed < amount) {
    const Interval window = grid_.window_at(time);
    std::uint64_t windows = time == window.begin ? grid_.equal_windows(window, interval.end) : 1;
    if (windows < kShortestSharedRun) windows = 1;
    time = window.begin + window.length() * windows;
    const std::uint64_t due = accrued(amount, interval, time);
    if (due == placed) continue;
    std::uint64_t& count = count_of(rows, {activity, region, {window.begin, time}, windows});
    count += due - placed;
    own.latest = windows == 1 ? Latest{window, region, &count} : Latest{};
    placed = due;
  }
}

std::uint64_t& WindowCounts::count_of(std::vector<WindowRow>& rows, const WindowRun& run) {
  const auto is_earlier = [&run](const WindowRow& row) {
    return time_order_of(row.run) < time_order_of(run);
  };
  auto place = rows.end();
  if (!rows.empty() && !is_earlier(rows.back())) {
    place = time_order_of(rows.back().run) == time_order_of(run)
                ? place - 1
                : std::partition_point(rows.begin(), place, is_earlier);
    if (time_order_of(place->run) == time_order_of(run)) return place->count;
  }
  ++size_;
  return rows.insert(place, {run, 0})->count;
}

std::vector<WindowRow> WindowCounts::take_rows() {
  std::vector<WindowRow> merged;
  merged.reserve(std::exchange(size_, 0));
  for (const Activity& activity : activities_) {
    for (const auto& [region, rows] : activity.rows) {
      for (const WindowRow& row : rows) append(merged, row);
    }
  }
  activities_.clear();
  return merged;
}

}  // namespace pqvp::traces
