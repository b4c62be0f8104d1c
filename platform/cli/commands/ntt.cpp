#include "models/base/input_error.hpp"
#include "platform/cli/polynomial_job.hpp"

namespace pqvp::cli {
namespace {

int transform_polynomial(const Arguments& arguments) {
  Job job;
  job.operation = arguments.has("inverse") ? Operation::InverseNtt : Operation::Ntt;
  job.cyclic = arguments.has("cyclic");
  job.incomplete = arguments.has("incomplete");
  job.bit_reversed = arguments.has("bit-reversed");
  if (job.cyclic && job.incomplete) throw InputError("give --cyclic or --incomplete, not both");
  std::string command = "ntt";
  for (const std::string flag : {"inverse", "cyclic", "incomplete", "bit-reversed"}) {
    if (arguments.has(flag)) command += " --" + flag;
  }
  return run_polynomial_job(arguments, command, job);
}

}  // namespace

Command ntt_command() {
  return {
      "ntt",
      "Transform a polynomial in firmware, on any engine that has an NTT",
      "--engine E --q Q (--a FILE | --n N) [--inverse] [--cyclic | --incomplete] [OPTIONS]",
      "pqvp ntt --engine fpga --q 12289 --n 1024 --cyclic --out results",
      {},
      polynomial_options(
          {{"a", "FILE", "coefficients, lowest degree first; - is standard input"},
           {"inverse", "", "undo the transform, scaling by 1/n included"},
           {"cyclic", "",
            "element i is a(r^i) for the smallest root r of order n, not a(r^(2i+1)) for order 2n"},
           {"incomplete", "",
            "elements 2i and 2i+1 are a mod (x^2 - r^(2i+1)) for r of order n, as in ML-KEM"},
           {"bit-reversed", "", "replace i by its bit reversal, which is the order of FIPS 203 and 204"}}),
      transform_polynomial};
}

}  // namespace pqvp::cli
