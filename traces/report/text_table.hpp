#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace pqvp {

/// Columns of text for a terminal, each as wide as its widest cell.
class TextTable {
 public:
  enum class Align { Left, Right };
  struct Column {
    std::string heading;
    Align align = Align::Right;
  };

  explicit TextTable(std::vector<Column> columns);

  /// Missing cells are blank.
  void add(std::vector<std::string> cells);
  /// The headings and the rows, each ending in a newline. A column with only blank cells is left out, and a
  /// table without rows is empty.
  std::string text() const;

 private:
  std::vector<Column> columns_;
  std::vector<std::vector<std::string>> rows_;
};

/// "1,234,567"
std::string readable_count(std::uint64_t count);
/// "12.3%"; nothing if `whole` is 0.
std::string readable_share(double part, double whole);
/// Joins `words` with `separator` and a space into lines that fit a terminal. The first line starts with
/// `opening`, and the others with two spaces.
std::string wrapped(std::string_view opening, const std::vector<std::string>& words,
                    std::string_view separator);
/// The same for the words of a sentence.
std::string paragraph(std::string_view opening, const std::string& text);

/// The parts that are not empty, with a blank line between them.
std::string in_paragraphs(const std::vector<std::string>& parts);

}  // namespace pqvp
