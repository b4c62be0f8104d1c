#include "tests/fuzz/support.hpp"

#include <cstdlib>
#include <filesystem>
#include <fstream>

namespace pqvp::fuzz {
namespace {

struct ScratchFolder {
  ScratchFolder() { require(mkdtemp(path.data()) != nullptr, "a temporary folder can be made"); }
  ~ScratchFolder() {
    std::error_code ignored;
    std::filesystem::remove_all(path, ignored);
  }

  std::string path = std::filesystem::temp_directory_path() / "pqvp-fuzz-XXXXXX";
};

}  // namespace

void require(bool holds, std::string_view property) {
  if (holds) return;
  fmt::print(stderr, "This does not hold: {}\n", property);
  std::abort();
}

const std::string& scratch_file(std::string_view bytes) {
  static const ScratchFolder folder;
  static const std::string path = folder.path + "/input";
  // Truncating the old file would make the file system write it to the disk.
  std::filesystem::remove(path);
  require((std::ofstream(path, std::ios::binary) << bytes << std::flush).good(), "the input can be written");
  return path;
}

}  // namespace pqvp::fuzz

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  pqvp::fuzz::check({reinterpret_cast<const char*>(data), size});
  return 0;
}

// SystemC's library needs this name, but libFuzzer has the main function.
extern "C" int sc_main(int /*argc*/, char** /*argv*/) { std::abort(); }
