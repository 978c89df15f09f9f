// Long masks, by overlap-save. One step is one complex transform: of two consecutive blocks of the signal, as
// its real and imaginary parts, when the masks are real, and of one block when they are complex.
#include <iterator>
#include <utility>
#include <vector>

#include "cpu/group_filter.h"
#include "cpu/mask_spectrum.h"

namespace wavebench::cpu {
namespace {

/// On vectors narrower than a cache line, the last pass of a block this large stalls on its burst of
/// streaming stores, so the next transform makes them instead. Interleaving makes that so from a smaller
/// size.
constexpr std::int64_t least_held_bytes(int components) {
  return std::int64_t{components == 2 ? 4 : 16} << 10;
}

template <Real T>
class BlockFilter final : public GroupFilter<T> {
 public:
  BlockFilter(const BatchPlan& batch, const MaskGroup& group, const Kernels<T>& kernels, TableCache<T>& cache)
      : kernels_(kernels),
        tables_(cache.tables(group.block)),
        masks_(group.masks),
        components_(batch.plan.bank.components()),
        kind_(batch.reduction.output),
        overlap_(group.overlap),
        kept_(group.block - group.overlap),
        spectrum_size_(2 * group.block),
        holds_blocks_(kind_ == OutputKind::coefficients &&
                      kernels.lanes * std::int64_t{sizeof(T)} < cache_line_bytes &&
                      spectrum_size_ * std::int64_t{sizeof(T)} >= least_held_bytes(components_)),
        mask_spectra_(spectrum_size_ * std::ssize(masks_)),
        shares_(masks_.size()) {
    MaskTransformer<T> transformer(batch.plan.bank, kernels, tables_);
    T* spectrum = mask_spectra_.data();
    for (std::size_t member = 0; member < masks_.size(); ++member) {
      // With its centre at half the overlap, point overlap + p of a block is output p.
      transformer.transform(masks_[member], {.centre = overlap_ / 2}, spectrum);
      shares_[member] = narrow_shares(transformer, masks_[member], spectrum);
      products_.push_back(product_for(shares_[member], spectrum, cache));
      const bool is_narrow = products_.back().kind == ProductKind::narrow;
      spectrum += is_narrow ? spectrum_size_ / kernels.lanes * products_.back().parts : spectrum_size_;
    }
  }

  std::int64_t step() const override { return 2 * kept_ / components_; }

  std::int64_t max_tile_steps() const override {
    return steps_in_cache(spectrum_size_ * std::int64_t{sizeof(T)}, masks_.size());
  }

  // The work area, then a step's staged output, then the tile's spectra.
  std::int64_t scratch_size() const override { return spectra_offset() + max_tile_steps() * spectrum_size_; }

  double step_flops() const override {
    const std::int64_t points = tables_.points;
    double flops = transform_flops(points);
    for (const Product<T>& product : products_) {
      const int rows = product.kind == ProductKind::narrow ? kernels_.lanes : 1;
      flops += rows * transform_flops(points / rows) + product_flops(points / kernels_.lanes * product.parts);
    }
    return flops;
  }

  void prepare(const Tile<T>& tile) const override {
    // Normalising here, rather than in the masks, keeps every later value within the range of the output's.
    const T scale = 1 / static_cast<T>(tables_.points);
    tile.for_each_step(step(), [&](const Step<T>& at, std::int64_t index) {
      const Window<T> second = at.count > kept_ ? block_for(at.signal, at.first + kept_) : Window<T>{};
      kernels_.forward(tables_, block_for(at.signal, at.first), second, scale, tile.scratch,
                       spectrum_of(tile, index));
    });
  }

  void apply(const Tile<T>& tile, std::int64_t first, std::int64_t end) const override {
    T* held = nullptr;
    for (std::int64_t member = first; member < end; ++member) write_row(tile, member, held);
    release(tile, held);
  }

 private:
  /// The shares that matter, each by its cell in a leaf, if they are few. Otherwise none.
  std::vector<std::int64_t> narrow_shares(MaskTransformer<T>& transformer, const MaskSupport& mask,
                                          const T* spectrum) const {
    const std::int64_t lanes = kernels_.lanes;
    const std::int64_t most = std::min<std::int64_t>(most_narrow_shares, lanes - 1);
    const double scale = energy_scale(mask, components_, 1);
    // The first leaf has bins from all over the spectrum, so it gives nearly every wide mask away.
    std::int64_t loud = 0;
    for (const T* bin = spectrum; bin < spectrum + 2 * lanes * lanes; bin += 2 * lanes) {
      loud += std::abs(*bin) * scale > 1 ? 1 : 0;
    }
    if (loud > most) return {};
    std::vector<double> energies;
    transformer.add_energies(spectrum, lanes, scale, energies);
    std::vector<std::int64_t> shares = significant_parts(energies);
    if (std::ssize(shares) > most) shares.clear();
    return shares;
  }

  /// For a narrow band, it moves the cells that matter to the start of `spectrum`.
  Product<T> product_for(const std::vector<std::int64_t>& shares, T* spectrum, TableCache<T>& cache) const {
    const std::int64_t lanes = kernels_.lanes;
    if (shares.empty()) return {.mask = spectrum, .twiddles = tables_.leaf_twiddles.data(), .parts = lanes};
    Product<T> product{.mask = spectrum, .parts = std::ssize(shares), .places = shares.data()};
    product.kind = ProductKind::narrow;
    product.twiddles = cache.share_twiddles(tables_.points, shares.front());
    product.second_turn = cache.turn_between(shares.front(), shares.back());
    const std::int64_t cell = 2 * lanes;
    T* to = spectrum;
    for (const T* leaf = spectrum; leaf < spectrum + spectrum_size_; leaf += lanes * cell) {
      for (const std::int64_t share : shares) {
        for (std::int64_t i = 0; i < cell; ++i) *to++ = leaf[share * cell + i];
      }
    }
    return product;
  }

  /// `held` is where the block that waits in the work area belongs, or null.
  void write_row(const Tile<T>& tile, std::int64_t member, T*& held) const {
    Product<T> product = products_[static_cast<std::size_t>(member)];
    const T* next_mask = products_[static_cast<std::size_t>(member + 1) % products_.size()].mask;
    T* staged = tile.scratch + staged_offset();
    tile.for_each_step(step(), [&](const Step<T>& at, std::int64_t index) {
      product.signal = spectrum_of(tile, index);
      product.upcoming =
          index < fetch_steps ? next_mask + index * (spectrum_size_ / fetch_steps) : product.mask;
      T* to = tile.row(at, masks_[static_cast<std::size_t>(member)]);
      const bool direct = tile.takes_whole(at, step(), to);
      if (direct && tile.streaming && holds_blocks_) {
        return kernels_.inverse_and_hold(tables_, product, tile.scratch,
                                         output(std::exchange(held, to), true));
      }
      release(tile, held);
      kernels_.inverse(tables_, product, tile.scratch,
                       output(direct ? to : staged, direct && tile.streaming));
      if (!direct) tile.copy_out(kernels_, staged, at.count, to);
    });
  }

  void release(const Tile<T>& tile, T*& held) const {
    if (held != nullptr)
      kernels_.stream_held(tables_, tile.scratch, output(std::exchange(held, nullptr), true));
  }

  BlockOutput<T> output(T* values, bool streaming) const {
    return {.values = values,
            .overlap = overlap_,
            .is_complex = components_ == 2,
            .streaming = streaming,
            .kind = kind_};
  }

  std::int64_t staged_offset() const { return whole_lines<T>(tables_.work_size); }
  std::int64_t spectra_offset() const { return staged_offset() + 2 * kept_; }
  T* spectrum_of(const Tile<T>& tile, std::int64_t index) const {
    return tile.scratch + spectra_offset() + index * spectrum_size_;
  }

  /// The signal, placed so that the block's first output is sample n.
  Window<T> block_for(std::span<const T> signal, std::int64_t n) const {
    const std::int64_t begin = overlap_ / 2 - n;
    return {signal.data(), begin, begin + std::ssize(signal)};
  }

  const Kernels<T>& kernels_;
  const FftTables<T>& tables_;
  std::vector<MaskSupport> masks_;
  int components_;
  OutputKind kind_;
  std::int64_t overlap_;
  std::int64_t kept_;  // Outputs of a block.
  std::int64_t spectrum_size_;
  bool holds_blocks_;
  Buffer<T> mask_spectra_;
  std::vector<std::vector<std::int64_t>> shares_;
  std::vector<Product<T>> products_;  // Each mask's, but for the signal.
};

}  // namespace

template <Real T>
std::unique_ptr<GroupFilter<T>> make_block_filter(const BatchPlan& batch, const MaskGroup& group,
                                                  const Kernels<T>& kernels, TableCache<T>& tables) {
  return std::make_unique<BlockFilter<T>>(batch, group, kernels, tables);
}

template std::unique_ptr<GroupFilter<float>> make_block_filter(const BatchPlan&, const MaskGroup&,
                                                               const Kernels<float>&, TableCache<float>&);
template std::unique_ptr<GroupFilter<double>> make_block_filter(const BatchPlan&, const MaskGroup&,
                                                                const Kernels<double>&, TableCache<double>&);

}  // namespace wavebench::cpu
