// The table's rows are taken from the rightmost target set to the leftmost. Each becomes an image
// of the latest anchor that has its shape, either way round, if its queries then fit in a node's 16
// columns. Otherwise it becomes a new anchor.
#include "core/split/tables/anchors.hpp"

#include <algorithm>
#include <map>
#include <optional>
#include <tuple>

#include "core/split/tables/moment.hpp"

namespace nqueens::core::split {
namespace {

/// The cells of one target set.
struct TableRow {
  Mask target_set;
  int greatest_moment;
  ImageRow direct;
  const SetIndex* mirrored_query_sets;
};

SetIndex mirrored(const SetIndex& sets, int width) {
  std::vector<Mask> images;
  images.reserve(sets.size());
  for (const Mask set : sets.sets()) images.push_back(reversed(set, width));
  return {images, width};
}

void add_rows(const ColourView& view, const TableLayout::Block& block,
              const SetIndex& mirrored_query_sets, std::vector<TableRow>& rows) {
  const int n = view.board().size();
  std::vector<Spread> queries;
  queries.reserve(block.query_sets.size());
  for (const Mask set : block.query_sets.sets())
    queries.push_back(spread_of(set, 1 - view.target_parity(), n));
  for (std::size_t number = 0; number < block.target_sets.size(); ++number) {
    const Mask set = block.target_sets[number];
    rows.push_back({set,
                    greatest_moment_about_mean(spread_of(set, view.target_parity(), n), queries),
                    {&block.query_sets, 0, view.layout().cell_at(block, number, 0)},
                    &mirrored_query_sets});
  }
}

Mask mirrored_shape(Mask set) { return reversed(set, last_line(set) + 1); }

/// Where a row's queries lie when its target set is moved onto the anchor. Nothing if they would
/// then leave the 16 columns that a node has.
std::optional<ImageRow> as_image(const TableRow& row, Mask anchor, int target_parity,
                                 int query_width) {
  const int first = first_line(row.target_set);
  ImageRow image = row.direct;
  if (shape_of(row.target_set) == shape_of(anchor)) {
    image.shift = first_line(anchor) - first;
  } else {
    // The mirror that takes the row's first target column to the anchor's last.
    image.query_sets = row.mirrored_query_sets;
    image.shift = last_line(anchor) + first + 2 * target_parity - query_width;
  }
  if (image.shift < 0 || query_width + image.shift > kMaxHalfWidth) return std::nullopt;
  return image;
}

}  // namespace

Anchors::Anchors(const ColourView& view) {
  const int query_width = half_width(view.board().size(), 1 - view.target_parity());
  const std::vector<TableLayout::Block>& blocks = view.layout().blocks();
  std::vector<TableRow> rows;
  mirrored_.reserve(blocks.size());
  for (const TableLayout::Block& block : blocks)
    add_rows(view, block, mirrored_.emplace_back(mirrored(block.query_sets, query_width)), rows);

  // An anchor lies furthest right, so that its images' queries need no columns on the left.
  std::ranges::sort(rows, std::greater(), &TableRow::target_set);
  std::map<Mask, std::size_t> latest;  // anchor of each shape, either way round
  for (const TableRow& row : rows) {
    const Mask shape = std::min(shape_of(row.target_set), mirrored_shape(row.target_set));
    const auto known = latest.find(shape);
    std::optional<ImageRow> image;
    if (view.is_open() && known != latest.end())
      image = as_image(row, anchors_[known->second].set, view.target_parity(), query_width);
    if (!image) {
      latest[shape] = anchors_.size();
      anchors_.push_back({row.target_set, 0, 0, {}});
      image = row.direct;
    }
    Anchor& anchor = anchors_[latest[shape]];
    anchor.query_columns |= image->query_sets->columns_that_extend(0) << image->shift;
    anchor.greatest_moment = std::max(anchor.greatest_moment, row.greatest_moment);
    anchor.rows.push_back(*image);
  }
  std::ranges::sort(anchors_, {}, [](const Anchor& anchor) {
    return std::tuple(last_line(anchor.query_columns), -anchor.greatest_moment, anchor.set);
  });
}

}  // namespace nqueens::core::split
