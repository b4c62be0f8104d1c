#include "models/accelerator/shell.hpp"

#include <utility>

#include "models/accelerator/buffer_guard.hpp"
#include "models/accelerator/dma.hpp"
#include "models/accelerator/misuse_checker.hpp"
#include "models/accelerator/register_file.hpp"
#include "models/accelerator/register_text.hpp"
#include "models/accelerator/windows.hpp"
#include "models/base/input_error.hpp"
#include "models/base/kernel_time.hpp"

namespace pqvp {
namespace {

/// A caller may have filled in the struct without going through its parameters, whose setters know the
/// ranges.
void check_shell_settings(std::string_view name, ShellConfig config, Clock bus_clock, unsigned burst_bytes) {
  std::vector<Parameter> parameters;
  config.declare(ParameterScope(parameters).scope(name));
  for (const Parameter& parameter : parameters) {
    try {
      parameter.set(parameter.get());
    } catch (const InputError& error) {
      throw InputError("{}: {}", parameter.key, error.what());
    }
  }
  if (bus_clock.period.value == 0 || burst_bytes == 0) {
    throw InputError("{}: the bus clock's period and the burst size must be above 0", name);
  }
}

}  // namespace

/// Ties the parts to each other and to the kernel.
struct Shell::Parts {
  Parts(Shell& shell, const ShellConfig& config, std::unique_ptr<Engine> owned_engine, Clock clock,
        unsigned burst_bytes, Recorder& recorder, std::uint64_t seed)
      : engine(std::move(owned_engine)),
        ledger(shell.basename(), recorder),
        slots(config.slots),
        faults(config.faults, shell.basename(), seed, ledger),
        queue(config, *engine, clock, slots, ledger, faults),
        interrupt("interrupt", shell.irq),
        registers(config, clock, ring, queue, ledger, interrupt),
        windows(registers, slots, ledger),
        dma({shell.basename(), shell.dma, clock, burst_bytes}, ring, queue, slots, ledger, faults),
        checker(registers, queue, slots, log),
        guard(shell.dma, log) {
    connect();
    connect_checks();
    map_registers(shell.bank_);
    map_windows(shell.bank_);
    sc_core::sc_spawn_options options;
    options.spawn_method();
    options.dont_initialize();
    options.set_sensitivity(&due);
    const auto on_due = [this] {
      settle();
      dma.wake();
    };
    sc_core::sc_spawn(on_due, "on_due", &options);
  }

  void connect() {
    registers.on_rejection = queue.on_failure = [this](const Rejection& rejection) {
      if (observer) observer(rejection);
      checker.rejection(rejection);
    };
    queue.on_close = [this](const accelerator::Task& task) {
      registers.close(task, kernel_time());
      checker.close(task);
    };
    queue.on_upset = [this](const accelerator::Upset& upset) {
      registers.suffer(upset.kind, upset.time);
      if (upset.kind != accelerator::Upset::Kind::Reset) return;
      log.excuse = accelerator::MisuseLog::Excuse::Everything;
      guard.clear();
    };
    dma.settle = [this] { settle(); };
    dma.on_fetch_failure = [this](const Refusal& refusal, const accelerator::Submission& submission) {
      registers.reject(refusal, submission, kernel_time());
      guard.clear();
    };
  }

  void connect_checks() {
    queue.on_issue = [this](const accelerator::Request& request) { checker.issue(request, kernel_time()); };
    dma.on_fetch = [this](const accelerator::DescriptorWords& words,
                          const accelerator::Submission& submission) {
      checker.descriptor(words, submission, kernel_time());
    };
    dma.on_write_back = [this](const accelerator::Task& task) {
      if (task.step == accelerator::Step::Store) return guard.before_store(task.request, kernel_time());
      guard.give_back(task.request, kernel_time());
    };
  }

  void write_register(const accelerator::RegisterLayout& layout, std::uint32_t value, std::uint32_t mask,
                      const Access& access) {
    if (access.debug) return registers.write(layout, value, mask, access);
    catch_up(access);
    checker.register_write(layout, value, mask, access);
    const std::uint32_t tail = ring.tail();
    const std::uint64_t drops = ring.drops();
    registers.write(layout, value, mask, access);
    if (ring.drops() != drops) {
      guard.clear();
    } else {
      const accelerator::Submission submission = registers.submission_of(access);
      for (auto next = tail; next != ring.tail() && guard.hand_over(ring.address_of(next), submission);)
        next = ring.after(next);
    }
    plan();
    // `plan` leaves out descriptors that are due already.
    if (!ring.empty() && ring.head_submission().time == kernel_time()) dma.wake();
  }

  void map_registers(RegisterBank& bank) {
    for (const accelerator::RegisterLayout& layout : accelerator::kRegisters) {
      const auto read = [this, &layout](std::size_t, const Access& access) {
        catch_up(access);
        return registers.read(layout.offset, access.time);
      };
      const auto write = [this, &layout](std::size_t, std::uint64_t value, std::uint64_t mask,
                                         const Access& access) {
        write_register(layout, static_cast<std::uint32_t>(value), static_cast<std::uint32_t>(mask), access);
      };
      const bool counts_time = layout.offset == accelerator::offset::kBusyCyclesLow ||
                               layout.offset == accelerator::offset::kBusyCyclesHigh;
      const auto steady_until = [counts_time](std::size_t, std::uint64_t) {
        return counts_time ? Picoseconds{} : kEndOfTime;
      };
      bank.add({layout.offset, accelerator::kWordBytes, read, write, 1, steady_until});
    }
  }

  void map_windows(RegisterBank& bank) {
    for (const accelerator::Window& window : accelerator::kWindows) {
      const auto read = [this, &window](std::size_t index, const Access& access) {
        catch_up(access);
        if (!access.debug) checker.window_read(window, windows.slot_of(window), access);
        return windows.read(window, index);
      };
      const auto write = [this, &window](std::size_t index, std::uint64_t value, std::uint64_t mask,
                                         const Access& access) {
        catch_up(access);
        if (!access.debug) checker.window_write(window, windows.slot_of(window), access);
        windows.write(window, index, value, mask);
      };
      bank.add({window.offset, accelerator::kWordBytes, read, write,
                accelerator::kWindowBytes / accelerator::kWordBytes});
    }
    bank.observe([this](const auto& payload, const Access& access) { windows.account(payload, access); });
  }

  /// What is due at the kernel's time comes before an access, whichever process runs first.
  void catch_up(const Access& access) {
    if (!access.debug && queue.next_time().value_or(kEndOfTime) <= kernel_time()) settle();
  }

  void settle() {
    queue.advance(kernel_time());
    registers.set_busy(queue.busy() || !ring.empty() || dma.active(), kernel_time());
    plan();
  }

  /// Asks for a kernel event when the queue or the ring next has work.
  void plan() {
    if (const auto next = queue.next_time()) notify_at(due, *next);
    if (!ring.empty() && ring.head_submission().time > kernel_time())
      notify_at(due, ring.head_submission().time);
  }

  std::unique_ptr<Engine> engine;
  accelerator::Ledger ledger;
  accelerator::Slots slots;
  accelerator::DescriptorRing ring;
  accelerator::FaultInjector faults;
  accelerator::JobQueue queue;
  InterruptDriver interrupt;
  accelerator::RegisterFile registers;
  accelerator::Windows windows;
  accelerator::Dma dma;
  accelerator::MisuseLog log;
  accelerator::MisuseChecker checker;
  accelerator::BufferGuard guard;
  sc_core::sc_event due;
  RejectionObserver observer;
};

Shell::Shell(const sc_core::sc_module_name& name, const ShellConfig& config, std::unique_ptr<Engine> engine,
             Clock bus_clock, unsigned burst_bytes, Recorder& recorder, std::uint64_t seed)
    : sc_module(name), socket(bank_.socket), dma("dma"), irq("irq") {
  check_shell_settings(basename(), config, bus_clock, burst_bytes);
  parts_ = std::make_unique<Parts>(*this, config, std::move(engine), bus_clock, burst_bytes, recorder, seed);
}

Shell::~Shell() = default;

void Shell::observe_rejections(RejectionObserver observer) { parts_->observer = std::move(observer); }

void Shell::observe_misuse(MisuseObserver observer) { parts_->log.observer = std::move(observer); }

void Shell::observe_faults(FaultObserver observer) { parts_->faults.observer = std::move(observer); }

const std::vector<Misuse>& Shell::misuses() const { return parts_->log.all(); }

void Shell::interrupt_completed(std::uint64_t pc, Picoseconds time) {
  parts_->checker.interrupt_completed(pc, time);
}

void Shell::firmware_exited(Picoseconds time) { parts_->checker.firmware_exited(time); }

std::string Shell::describe_access(std::uint64_t offset, unsigned bytes, std::uint64_t value) {
  return accelerator::access_text(offset, bytes, value);
}

std::string Shell::state_text() const {
  std::string text;
  for (const accelerator::RegisterLayout& layout : accelerator::kRegisters) {
    if (layout.offset == accelerator::offset::kControl) continue;
    const std::uint32_t value = parts_->registers.read(layout.offset, kernel_time());
    text += describe_access(layout.offset, accelerator::kWordBytes, value) + '\n';
  }
  for (const accelerator::Task& task : parts_->queue.tasks()) text += accelerator::task_text(task) + '\n';
  return text;
}

bool Shell::is_settled() const {
  const auto read = [this](std::uint32_t offset) { return parts_->registers.read(offset, kernel_time()); };
  return !accelerator::field::kStatusBusy.set_in(read(accelerator::offset::kStatus)) &&
         read(accelerator::offset::kInterruptState) == 0;
}

void Shell::finish(Picoseconds end) {
  parts_->ring.drop();
  parts_->queue.finish(end);
  parts_->dma.finish(end);
  parts_->ledger.end_window_run();
}

}  // namespace pqvp
