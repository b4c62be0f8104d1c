#pragma once

#include "models/pim/gate/cell_array.hpp"
#include "models/ring/modular.hpp"

namespace pqvp::pim {

/// A word in each of a power of two of rows, stored by columns as the blocks hold it. Fewer rows than a slice
/// are repeated to fill one.
class SlicedRows {
 public:
  /// All zeros.
  SlicedRows(std::size_t rows, std::size_t bits);
  SlicedRows(const Polynomial& values, std::size_t bits);

  /// For words of up to 64 bits.
  Polynomial values() const;

  std::size_t rows() const { return rows_; }
  std::size_t slices() const { return divide_rounding_up(rows_, kSliceRows); }
  ColumnWords& column(std::size_t slice, std::size_t bit) { return columns_[slice * bits_ + bit]; }
  const ColumnWords& column(std::size_t slice, std::size_t bit) const {
    return columns_[slice * bits_ + bit];
  }

  // A fixed-function switch takes row r to r, r + stride or r - stride. It pairs the rows whose indices
  // differ only in the bit `stride`.

  /// Both rows of each pair receive the word of its first (0) or second (1) row.
  SlicedRows from_partner(std::size_t stride, unsigned which) const;
  /// The first row of each pair keeps its word, and the second takes that of `second`.
  void merge(std::size_t stride, const SlicedRows& second);

 private:
  /// Rows 64 * index and on.
  std::uint64_t& word(std::size_t index, std::size_t bit) {
    return column(index / kSliceWords, bit)[index % kSliceWords];
  }
  std::uint64_t word(std::size_t index, std::size_t bit) const {
    return column(index / kSliceWords, bit)[index % kSliceWords];
  }
  std::size_t words() const { return slices() * kSliceWords; }

  std::size_t rows_;
  std::size_t bits_;
  std::vector<ColumnWords> columns_;  // Not aligned, which would make allocation much slower.
};

}  // namespace pqvp::pim
