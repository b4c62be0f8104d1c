#include "platform/debug/poll_tracker.hpp"

#include <algorithm>

namespace pqvp {

void PollTracker::note(const ProbedAccess& access) {
  if (access.write) return;
  Poll* oldest = &recent_.front();
  for (Poll& poll : recent_) {
    if (poll.reads != 0 && poll.last.pc == access.pc && poll.last.address == access.address) {
      poll.last = access;
      poll.reads += access.count;
      return;
    }
    if (poll.last.time < oldest->last.time) oldest = &poll;
  }
  *oldest = {access, access.time, access.count};
}

std::vector<PollTracker::Poll> PollTracker::polls_at(Picoseconds now) const {
  constexpr std::uint64_t kMissedReads = 4;
  std::vector<Poll> polls;
  std::copy_if(recent_.begin(), recent_.end(), std::back_inserter(polls), [now](const Poll& poll) {
    if (poll.reads <= kMissedReads) return false;
    const Picoseconds period{(poll.last.time - poll.since).value / (poll.reads - 1)};
    return now <= poll.last.time + kMissedReads * period;
  });
  return polls;
}

}  // namespace pqvp
