#include "platform/cli/simulating.hpp"

#include <csignal>
#include <cstdio>
#include <set>

#include "models/base/input_error.hpp"
#include "platform/cli/option_values.hpp"

namespace pqvp::cli {
namespace {

std::atomic<bool> stop_requested{false};

const std::atomic<bool>* catch_interruptions() {
  struct sigaction action {};
  action.sa_handler = [](int) { stop_requested = true; };
  action.sa_flags = SA_RESTART;
  sigaction(SIGPIPE, &action, nullptr);
  // A second Ctrl-C ends the process at once.
  action.sa_flags = static_cast<int>(SA_RESETHAND | SA_RESTART);
  for (const int signal : {SIGINT, SIGTERM}) sigaction(signal, &action, nullptr);
  return &stop_requested;
}

/// Unlike fmt::print this cannot throw, so a closed standard error changes no run and no exit status.
void tell(const std::string& text) { std::fputs(text.c_str(), stderr); }

/// Prints each warning once, and only the first few, because a guest can repeat a mistake without end.
class FoldedWarnings {
 public:
  void operator()(const std::string& warning) {
    constexpr std::size_t kMostWarnings = 20;
    if (shown_.size() == kMostWarnings || !shown_.insert(warning).second) return;
    tell("pqvp: " + warning + "\n");
    if (shown_.size() == kMostWarnings) tell("pqvp: further warnings are not shown\n");
  }

 private:
  std::set<std::string> shown_;
};

RunRequest::Log log_of(const Arguments& arguments) {
  RunRequest::Log log;
  for (const std::string& given : arguments.all("log")) {
    const std::string kind = choice_of("log", given, {"mmio", "instructions"});
    (kind == "mmio" ? log.mmio : log.instructions) = true;
  }
  log.range = {time_option(arguments, "log-from").value_or(Picoseconds{}),
               time_option(arguments, "log-until").value_or(kEndOfTime)};
  if (log.range.end <= log.range.begin) throw InputError("--log-until must be later than --log-from");
  log.write = [](const std::string& line) { tell(line + "\n"); };
  return log;
}

}  // namespace

std::vector<Option> with_config_options(std::vector<Option> own) {
  own.push_back({"config", "FILE", "a TOML file or the name of a preset", true});
  own.push_back({"set", "KEY=VALUE", "one key, which wins over the files", true});
  return own;
}

std::vector<Option> with_simulation_options(std::vector<Option> own) {
  own = with_config_options(std::move(own));
  own.push_back({"out", "DIR", "the folder for summary.json and trace.db"});
  own.push_back({"max-time", "TIME", "stop after this much simulated time, such as 10ms"});
  own.push_back({"strict", "", "exit 125 at the firmware's first misuse of a device"});
  own.push_back({"log", "KIND", "mmio or instructions, to standard error", true});
  own.push_back({"log-from", "TIME", "start the logs at this simulated time"});
  own.push_back({"log-until", "TIME", "end them there"});
  return own;
}

std::vector<UserSetting> settings_of(const Arguments& arguments) {
  return read_settings(arguments.all("config"), arguments.all("set"));
}

SocConfig config_of(const Arguments& arguments) {
  SocConfig config;
  config.apply(settings_of(arguments));
  return config;
}

RunRequest request_of(const Arguments& arguments, std::string command) {
  RunRequest request;
  request.command = std::move(command);
  if (arguments.has("out")) request.out = arguments.text("out");
  request.time_limit = time_option(arguments, "max-time").value_or(kEndOfTime);
  request.strict = arguments.has("strict");
  request.log = log_of(arguments);
  request.warn = FoldedWarnings();
  request.interrupted = catch_interruptions();
  return request;
}

int conclude(const RunOutcome& outcome) {
  std::fflush(stdout);
  tell("\n" + to_text(outcome.summary));
  if (!outcome.stop.message.empty()) tell("\npqvp: " + outcome.stop.message + "\n");
  if (!outcome.output_failure) return outcome.exit_status;
  tell("\npqvp: " + *outcome.output_failure + "\n");
  return kBadInput;
}

}  // namespace pqvp::cli
