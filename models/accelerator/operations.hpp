#pragma once

#include "models/accelerator/engine.hpp"

namespace pqvp {

/// What COMMAND.PAIRS can hold.
inline constexpr unsigned kMostPairs = 255;

/// A product in the ring, as opposed to a pointwise one.
constexpr bool is_product(Operation operation) {
  return operation == Operation::Multiply || operation == Operation::InnerProduct;
}

constexpr bool is_transform(Operation operation) {
  return operation == Operation::Ntt || operation == Operation::InverseNtt;
}

}  // namespace pqvp
