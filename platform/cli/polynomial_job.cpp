#include "platform/cli/polynomial_job.hpp"

#include <algorithm>

#include "models/accelerator/generated/registers.hpp"
#include "models/base/input_error.hpp"
#include "platform/cli/option_values.hpp"
#include "platform/cli/polynomial_operands.hpp"
#include "platform/cli/simulating.hpp"

namespace pqvp::cli {
namespace {

constexpr std::uint64_t kLargestModulus = std::uint64_t{1} << 62;
constexpr std::uint64_t kMostRepeats = 100'000'000;
constexpr std::uint64_t kSoftwareSlot = 255;
constexpr std::uint64_t kScratchBytesPerCoefficient = 160;
constexpr Picoseconds kFirstTimeout = milliseconds(1);

/// The smallest root for the job's transforms, or 0 if a product has to do without one.
std::uint64_t root_for(const Job& job, const std::string& engine) {
  const std::uint64_t order = job.cyclic || job.incomplete ? job.n : 2 * job.n;
  const auto root = smallest_root(order, job.q);
  if (!root && job.operation != Operation::Multiply) {
    throw InputError(
        "{}: no root of unity of order {} exists mod {}; choose a prime q = 1 (mod {}), such as {}", engine,
        order, job.q, order, smallest_prime_with_root(order));
  }
  return root.value_or(0);
}

/// The public bound on the secret that LOAD_SECRET takes in ROOT; 0 leaves it to the configuration.
std::uint64_t secret_bound(const Polynomial& secret, std::uint64_t q) {
  const auto fits = [q](std::uint64_t value) { return std::abs(centered(value, q)) <= kSaberSecretBound; };
  return std::all_of(secret.begin(), secret.end(), fits) ? kSaberSecretBound : 0;
}

/// Asks the engine before the run, so that a job that cannot start leaves earlier output alone.
void check_with_engine(const Engine& engine, const std::string& name, Job job, const Operands& operands) {
  const auto refuse_if = [&name](const std::optional<Refusal>& refusal) {
    if (refusal) throw InputError("{}: {}", name, refusal->reason);
  };
  const Capabilities capabilities = engine.capabilities();
  if (std::count(capabilities.operations.begin(), capabilities.operations.end(), job.operation) == 0) {
    throw InputError("{}: this engine has no {}", name,
                     job.operation == Operation::Multiply ? "product" : "transform");
  }
  job.uses_secret = capabilities.needs_secret;
  refuse_if(engine.check(job));
  if (capabilities.needs_secret) {
    job.operation = Operation::LoadSecret;
    job.uses_secret = false;
    refuse_if(engine.check(job));
  }
  refuse_if(engine.check_operands(job, operands));
}

unsigned element_bytes(std::uint64_t q) { return q <= 1U << 16 ? 2 : q <= std::uint64_t{1} << 32 ? 4 : 8; }

std::uint32_t command_of(const Job& job) {
  namespace field = accelerator::field;
  return field::kCommandOperation.with(job.operation) | field::kCommandIncomplete.with(job.incomplete) |
         field::kCommandBitReversed.with(job.bit_reversed);
}

void place_job(GuestMemory& memory, const Job& job, const Operands& operands) {
  const unsigned width = element_bytes(job.q);
  memory.set("mul_operation", command_of(job));
  memory.set("mul_cyclic", job.cyclic ? 1 : 0);
  memory.set("mul_q", job.q);
  memory.set("mul_root", job.root);
  memory.set("mul_n", job.n);
  memory.set("mul_element_bytes", width);
  for (const char* buffer : {"mul_a", "mul_b", "mul_c"}) memory.set(buffer, memory.allocate(job.n * width));
  memory.write(memory.get("mul_a"), operands.a[0], width);
  if (!operands.b.empty()) memory.write(memory.get("mul_b"), operands.b[0], width);
}

/// A device that never fails is spared the cost of time-outs and of second runs.
void prepare_for_faults(GuestMemory& memory, Engine& spare_engine, const Job& job, const Operands& operands,
                        const FaultConfig& faults) {
  if (!faults.any()) return;
  // As a driver's author would take it from the data sheet: a healthy job must not run into the time-out.
  const Picoseconds job_time = spare_engine.capabilities().needs_secret
                                   ? Picoseconds{}
                                   : spare_engine.execute(job, operands, {}).interval.length();
  const Picoseconds timeout = kFirstTimeout + 2 * job_time + faults.jitter;
  memory.set("mul_timeout_microseconds",
             std::min<std::uint64_t>(timeout.value / microseconds(1).value, UINT32_MAX));
  if (faults.bit_flip > 0) memory.set("mul_spare", memory.allocate(job.n * element_bytes(job.q)));
}

}  // namespace

std::vector<Option> polynomial_options(const std::vector<Option>& operands) {
  std::vector<Option> options{{"engine", "E", "cpu, or an accelerator such as pim"},
                              {"q", "Q", "the modulus"}};
  options.insert(options.end(), operands.begin(), operands.end());
  options.push_back({"n", "N", "draw N coefficients from sim.seed in place of files"});
  options.push_back({"count", "K", "do the job K times as one batch"});
  options.push_back({"path", "dma|windows", "who moves the data: the device's DMA (default) or the host"});
  options.push_back({"wait", "interrupt|poll", "whether the host sleeps (default) or polls"});
  return with_simulation_options(std::move(options));
}

int run_polynomial_job(const Arguments& arguments, const std::string& command, Job job) {
  SocConfig config = config_of(arguments);
  AcceleratorConfig* accelerator = config.engine_named(arguments.text("engine"));
  const std::string engine_name = accelerator != nullptr ? accelerator->name : "cpu";
  const std::uint64_t slot = accelerator != nullptr ? accelerator->slot : kSoftwareSlot;
  const std::uint64_t count = arguments.has("count") ? arguments.integer("count", 1, kMostRepeats) : 1;
  const bool windows = choice_option(arguments, "path", {"dma", "windows"}) == "windows";
  const bool polling = choice_option(arguments, "wait", {"interrupt", "poll"}) == "poll";
  job.q = arguments.integer("q", 2, kLargestModulus);
  Operands operands = read_operands(arguments, job);
  if (job.incomplete && job.n < 4) throw InputError("--incomplete needs n of 4 or more, not {}", job.n);
  // Before a core is sized for the halves, whose own refusal would speak of another n.
  if (job.incomplete) job.root = root_for(job, engine_name);

  Recorder unrecorded;
  std::unique_ptr<Engine> engine;
  if (accelerator != nullptr) {
    accelerator->engine->size_for(job.incomplete ? job.n / 2 : job.n, job.q);
    engine = accelerator->engine->build(engine_name, config.sim.seed, unrecorded);
  }
  const bool b_is_secret = engine && engine->capabilities().needs_secret;
  if (operands.a.empty()) operands = draw_operands(job, config.sim.seed, b_is_secret);
  if (b_is_secret && !operands.b.empty()) job.root = secret_bound(operands.b[0], job.q);
  if (engine) {
    check_with_engine(*engine, engine_name, job, operands);
  } else {
    job.root = root_for(job, engine_name);
  }

  const FaultConfig faults = accelerator != nullptr ? accelerator->shell.faults : FaultConfig{};
  const std::filesystem::path firmware = bundled_firmware(config, "mul");
  const std::string description =
      fmt::format("{} --engine {} --q {} --n {} --count {}{}{}", command, engine_name, job.q, job.n, count,
                  windows ? " --path windows" : "", polling ? " --wait poll" : "");
  Simulation simulation(std::move(config), firmware, request_of(arguments, description));
  GuestMemory& memory = simulation.memory();
  place_job(memory, job, operands);
  if (engine) prepare_for_faults(memory, *engine, job, operands, faults);
  if (!engine) {
    memory.set("mul_scratch_bytes", kScratchBytesPerCoefficient * job.n);
    memory.set("mul_scratch", memory.allocate(kScratchBytesPerCoefficient * job.n));
  }
  memory.set("mul_slot", slot);
  memory.set("mul_count", count);
  memory.set("mul_use_windows", windows ? 1 : 0);
  memory.set("mul_use_polling", polling ? 1 : 0);

  const RunOutcome outcome = simulation.run();
  if (outcome.exit_status == kSuccess) {
    for (const std::uint64_t coefficient : memory.read(memory.get("mul_c"), job.n, element_bytes(job.q))) {
      fmt::print("{}\n", coefficient);
    }
  }
  const int status = conclude(outcome);
  if (status == kCheckFailed && faults.any()) {
    fmt::print(stderr, "pqvp: {}: every attempt at a job failed, so there is no result; lower {}.faults.*\n",
               engine_name, engine_name);
  } else if (status == kCheckFailed) {
    throw InputError("{}: the firmware gave up with error {}", engine_name, memory.get("mul_error"));
  }
  return status;
}

}  // namespace pqvp::cli
