wavebench_library(
  core
  SOURCES axis_ticks.cpp buffer.cpp engine.cpp frequency_scales.cpp mask_bank.cpp mask_recipes.cpp precision.cpp
          pywt_table.cpp registry.cpp scales.cpp signal.cpp text.cpp wavelet.cpp wavelet_band.cpp)
# The pywt recipe takes floors of quotients: a fused multiply-add would move some of its table indices.
target_compile_options(wavebench_core PRIVATE -ffp-contract=off)
