// Linked into each sanitized program, so that it behaves the same when it is run by hand.

#include <pthread.h>
#include <sanitizer/asan_interface.h>

#include <cstddef>
#include <exception>

// SystemC's coroutines switch stacks, which ASan's fake stack frames do not survive.
extern "C" const char* __asan_default_options() { return "detect_stack_use_after_return=0"; }

extern "C" const char* __ubsan_default_options() { return "print_stacktrace=1"; }

namespace {

struct Stack {
  void* bottom;
  std::size_t size;
};

Stack this_stack() {
  pthread_attr_t attributes;
  Stack stack{};
  pthread_getattr_np(pthread_self(), &attributes);
  pthread_attr_getstack(&attributes, &stack.bottom, &stack.size);
  pthread_attr_destroy(&attributes);
  return stack;
}

/// When SystemC 2.3.4 returns from a coroutine, it tells ASan that the main stack is empty. What only that
/// stack points to would then count as leaked, and an exception would leave its frames poisoned.
struct MainStackRestorer {
  ~MainStackRestorer() {
    static const Stack stack = this_stack();
    __sanitizer_start_switch_fiber(nullptr, stack.bottom, stack.size);
    __sanitizer_finish_switch_fiber(nullptr, nullptr, nullptr);
    if (std::uncaught_exceptions() != 0) __asan_handle_no_return();
  }
};

}  // namespace

// The linker sends both forms of sc_start here.
extern "C" {

void __real__ZN7sc_core8sc_startEv();
void __wrap__ZN7sc_core8sc_startEv() {
  const MainStackRestorer restorer;
  __real__ZN7sc_core8sc_startEv();
}

void __real__ZN7sc_core8sc_startERKNS_7sc_timeENS_20sc_starvation_policyE(const void* time, int policy);
void __wrap__ZN7sc_core8sc_startERKNS_7sc_timeENS_20sc_starvation_policyE(const void* time, int policy) {
  const MainStackRestorer restorer;
  __real__ZN7sc_core8sc_startERKNS_7sc_timeENS_20sc_starvation_policyE(time, policy);
}
}
