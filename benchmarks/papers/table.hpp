#pragma once

#include <algorithm>
#include <map>
#include <print>
#include <string>
#include <utility>
#include <vector>

namespace papers {

/// Means of measurements, with rows and columns in the order in which they first came.
class Table {
 public:
  explicit Table(std::string title) : title_(std::move(title)) {}

  void add(const std::string& row, const std::string& column, double value) {
    if (!std::ranges::contains(rows_, row)) rows_.push_back(row);
    if (!std::ranges::contains(columns_, column)) columns_.push_back(column);
    Cell& cell = cells_[{row, column}];
    cell.sum += value;
    ++cell.count;
  }

  /// As Markdown, which is also what plot.py reads.
  void print() const {
    std::print("## {}\n\n| |", title_);
    for (const std::string& column : columns_) std::print(" {} |", column);
    std::print("\n|---|");
    for (std::size_t i = 0; i < columns_.size(); ++i) std::print("--:|");
    for (const std::string& row : rows_) {
      std::print("\n| {} |", row);
      for (const std::string& column : columns_) {
        const Cell& cell = cells_.at({row, column});
        std::print(" {:.2f} |", cell.sum / cell.count);
      }
    }
    std::println("\n");
  }

 private:
  struct Cell {
    double sum = 0;
    double count = 0;
  };

  std::string title_;
  std::vector<std::string> rows_;
  std::vector<std::string> columns_;
  std::map<std::pair<std::string, std::string>, Cell> cells_;
};

}  // namespace papers
