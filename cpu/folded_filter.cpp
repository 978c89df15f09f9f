// Overlap-save that computes only every `fold`-th sample, as spectrum_folder.h describes: the columns of a
// hop, or the low-rate samples from which a smooth row is interpolated. A mask meets only the slabs in its
// band. As in block_filter.cpp, real masks filter two blocks at once.
#include <iterator>
#include <optional>
#include <vector>

#include "core/parallel_rows.h"
#include "cpu/group_filter.h"
#include "cpu/interpolation.h"
#include "cpu/mask_spectrum.h"
#include "cpu/spectrum_folder.h"

namespace wavebench::cpu {
namespace {

// Transforming masks of fewer points in all does not repay waking a thread.
constexpr std::int64_t least_shared_points = std::int64_t{1} << 18;
// Few enough that their stores drain while the next are computed.
constexpr std::int64_t interpolated_columns = 32 * interpolation_rate;

template <Real T>
class FoldedFilter final : public GroupFilter<T> {
 public:
  FoldedFilter(const BatchPlan& batch, const MaskGroup& group, const Kernels<T>& kernels,
               TableCache<T>& cache)
      : kernels_(kernels),
        folder_(group.fold, group.block, kernels.lanes),
        phase_tables_(cache.tables(group.block * folder_.ranges())),
        tables_(cache.tables(group.block)),
        components_(batch.plan.bank.components()),
        kind_(batch.reduction.output),
        interpolates_(batch.reduction.hop == 1),
        fold_(group.fold),
        overlap_(group.overlap),
        kept_(group.block - group.overlap),
        block_columns_(interpolates_ ? (kept_ - interpolation_taps) * interpolation_rate : kept_),
        slab_size_(2 * group.block),
        weights_(interpolation_weights<T>()) {
    add_masks(batch.plan, group.masks);
    for (const Mask& mask : masks_) slabs_.insert(slabs_.end(), mask.slabs.begin(), mask.slabs.end());
    std::ranges::sort(slabs_);
    slabs_.erase(std::unique(slabs_.begin(), slabs_.end()), slabs_.end());
    for (Mask& mask : masks_) {
      for (std::int64_t& slab : mask.slabs) slab = std::ranges::lower_bound(slabs_, slab) - slabs_.begin();
    }
  }

  std::int64_t step() const override { return 2 * block_columns_ / components_; }

  std::int64_t max_tile_steps() const override {
    return steps_in_cache(step_size() * std::int64_t{sizeof(T)}, masks_.size());
  }

  // The work area, a phase's samples and then its spectrum, staged output, and the tile's slabs.
  std::int64_t scratch_size() const override { return slabs_offset() + max_tile_steps() * step_size(); }

  double step_flops() const override {
    double flops = static_cast<double>(folder_.phases()) * transform_flops(phase_tables_.points);
    for (const Mask& mask : masks_) {
      flops += transform_flops(tables_.points) + product_flops(tables_.points * std::ssize(mask.slabs));
      if (interpolates_) flops += 2.0 * interpolation_taps * static_cast<double>(2 * block_columns_);
    }
    return flops;
  }

  void prepare(const Tile<T>& tile) const override {
    const std::int64_t points = phase_tables_.points;
    const T scale = 1 / static_cast<T>(points);
    T* spectrum = tile.scratch + phase_offset();
    tile.for_each_step(step(), [&](const Step<T>& at, std::int64_t index) {
      T* to = slabs_of(tile, index);
      for (std::int64_t phase = 0; phase < folder_.phases(); ++phase) {
        const auto block = [&](std::int64_t column, T* spare) {
          return phase_of(at.signal, first_sample(column) - phase, spare);
        };
        const bool paired = at.count > block_columns_;
        kernels_.forward(phase_tables_, block(at.first, spectrum),
                         paired ? block(at.first + block_columns_, spectrum + points) : Window<T>{}, scale,
                         tile.scratch, spectrum);
        const std::span<const std::int64_t> wanted = in_phase(slabs_, phase);
        folder_.cut(spectrum, wanted, std::ssize(slabs_), to);
        to += std::ssize(wanted) * cell_size();
      }
    });
  }

  void apply(const Tile<T>& tile, std::int64_t first, std::int64_t end) const override {
    for (std::int64_t member = first; member < end; ++member) {
      const Mask& mask = masks_[static_cast<std::size_t>(member)];
      Product<T> product{.kind = ProductKind::folded,
                         .mask = mask.cells.data(),
                         .twiddles = tables_.leaf_twiddles.data(),
                         .parts = std::ssize(mask.slabs),
                         .places = mask.slabs.data(),
                         .signal_slabs = std::ssize(slabs_)};
      tile.for_each_step(step(), [&](const Step<T>& at, std::int64_t index) {
        product.signal = slabs_of(tile, index);
        T* to = tile.row(at, mask.support);
        if (interpolates_) return write_interpolated(tile, product, at.count, to);
        T* staged = tile.scratch + staged_offset();
        const bool direct = tile.takes_whole(at, step(), to);
        kernels_.inverse(tables_, product, tile.scratch,
                         {direct ? to : staged, overlap_, components_ == 2, direct && tile.streaming, kind_});
        if (!direct) tile.copy_out(kernels_, staged, at.count, to);
      });
    }
  }

 private:
  struct Mask {
    MaskSupport support;
    std::vector<std::int64_t> slabs;  ///< Those that matter, by their places in slabs_.
    Buffer<T> cells;
  };

  std::span<const std::int64_t> in_phase(const std::vector<std::int64_t>& slabs, std::int64_t phase) const {
    return std::ranges::equal_range(slabs, phase, {},
                                    [&](std::int64_t slab) { return slab / folder_.ranges(); });
  }

  /// One thread's memory for planning.
  struct Workshop {
    MaskTransformer<T> transformer;
    Buffer<T> spectra;  ///< Of each phase.
  };

  void add_masks(const Plan& plan, const std::vector<MaskSupport>& supports) {
    const std::int64_t points = fold_ * tables_.points;
    const int wanted = threads_or_all(plan.options.threads);
    const auto threads = static_cast<int>(points * std::ssize(supports) < least_shared_points
                                              ? 1
                                              : std::min<std::int64_t>(wanted, std::ssize(supports)));
    std::vector<std::optional<Workshop>> workshops(static_cast<std::size_t>(threads));
    masks_.resize(supports.size());
    for_each_row(std::ssize(supports), threads, [&](std::int64_t member) {
      std::optional<Workshop>& own = workshops[omp_get_thread_num()];
      if (!own) own.emplace(Workshop{{plan.bank, kernels_, phase_tables_}, Buffer<T>(2 * points)});
      masks_[member] = make_mask(supports[member], *own);
    });
  }

  Mask make_mask(const MaskSupport& support, Workshop& workshop) const {
    const auto spectrum_of = [&](std::int64_t phase) {
      return &workshop.spectra[phase * 2 * phase_tables_.points];
    };
    const double scale = energy_scale(support, components_, folder_.phases());
    std::vector<double> energies;
    for (std::int64_t phase = 0; phase < folder_.phases(); ++phase) {
      workshop.transformer.transform(support, {fold_ * overlap_ / 2, folder_.phases(), phase},
                                     spectrum_of(phase));
      workshop.transformer.add_energies(spectrum_of(phase), folder_.ranges(), scale, energies);
    }
    Mask mask{support, significant_parts(energies), {}};
    mask.cells = Buffer<T>(slab_size_ * std::ssize(mask.slabs));
    T* to = mask.cells.data();
    for (std::int64_t phase = 0; phase < folder_.phases(); ++phase) {
      const std::span<const std::int64_t> kept = in_phase(mask.slabs, phase);
      folder_.cut(spectrum_of(phase), kept, std::ssize(mask.slabs), to);
      to += std::ssize(kept) * cell_size();
    }
    return mask;
  }

  /// The sample at point 0 of the block whose first output is that column.
  std::int64_t first_sample(std::int64_t column) const {
    return (interpolates_ ? column - interpolation_lead * fold_ : column * fold_) - fold_ * overlap_ / 2;
  }

  /// Samples `first`, `first` + P, and so on: in the signal itself, or else in `spare`.
  Window<T> phase_of(std::span<const T> signal, std::int64_t first, T* spare) const {
    const std::int64_t phases = folder_.phases();
    if (phases == 1) return {signal.data(), -first, std::ssize(signal) - first};
    const auto points_before = [&](std::int64_t sample) {
      return std::min(divide_up(std::max<std::int64_t>(sample - first, 0), phases), phase_tables_.points);
    };
    const Window<T> window{spare, points_before(0), points_before(std::ssize(signal))};
    for (std::int64_t i = window.begin; i < window.end; ++i) *spare++ = signal[first + i * phases];
    return window;
  }

  void write_interpolated(const Tile<T>& tile, const Product<T>& product, std::int64_t columns, T* to) const {
    T* low = tile.scratch + phase_offset();
    T* staged = tile.scratch + staged_offset();
    kernels_.inverse(tables_, product, tile.scratch, {low, overlap_, false, false, OutputKind::coefficients});
    for (; columns > 0; columns -= block_columns_, low += kept_) {
      const std::int64_t end = std::min(columns, block_columns_);
      for (std::int64_t done = 0; done < end; done += interpolated_columns) {
        const std::int64_t count = std::min(interpolated_columns, end - done);
        const bool direct = count == interpolated_columns && is_line_start(to);
        kernels_.interpolate(low + done / interpolation_rate, kept_, weights_.data(), count,
                             {direct ? to : staged, 0, components_ == 2, direct && tile.streaming, kind_});
        if (!direct) tile.copy_out(kernels_, staged, count, to);
        to += count * tile.components;
      }
    }
  }

  std::int64_t cell_size() const { return std::int64_t{2} * kernels_.lanes; }
  std::int64_t step_size() const { return slab_size_ * std::ssize(slabs_); }
  std::int64_t phase_offset() const {
    return whole_lines<T>(std::max(phase_tables_.work_size, tables_.work_size));
  }
  std::int64_t staged_offset() const { return phase_offset() + 2 * phase_tables_.points; }
  std::int64_t slabs_offset() const { return staged_offset() + 2 * std::max(kept_, interpolated_columns); }
  T* slabs_of(const Tile<T>& tile, std::int64_t index) const {
    return tile.scratch + slabs_offset() + index * step_size();
  }

  const Kernels<T>& kernels_;
  SpectrumFolder folder_;
  const FftTables<T>& phase_tables_;
  const FftTables<T>& tables_;
  int components_;
  OutputKind kind_;
  bool interpolates_;
  std::int64_t fold_;
  std::int64_t overlap_;
  std::int64_t kept_;  // Points of an inverse transform.
  std::int64_t block_columns_;
  std::int64_t slab_size_;
  Buffer<T> weights_;
  std::vector<Mask> masks_;
  std::vector<std::int64_t> slabs_;  // That any mask has, in order.
};

}  // namespace

template <Real T>
std::unique_ptr<GroupFilter<T>> make_folded_filter(const BatchPlan& batch, const MaskGroup& group,
                                                   const Kernels<T>& kernels, TableCache<T>& tables) {
  return std::make_unique<FoldedFilter<T>>(batch, group, kernels, tables);
}

template std::unique_ptr<GroupFilter<float>> make_folded_filter(const BatchPlan&, const MaskGroup&,
                                                                const Kernels<float>&, TableCache<float>&);
template std::unique_ptr<GroupFilter<double>> make_folded_filter(const BatchPlan&, const MaskGroup&,
                                                                 const Kernels<double>&, TableCache<double>&);

}  // namespace wavebench::cpu
