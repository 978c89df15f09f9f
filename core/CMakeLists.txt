find_package(ICU REQUIRED COMPONENTS uc)

wavebench_library(
  core
  SOURCES axis_ticks.cpp batch_adapter.cpp batch_engine.cpp buffer.cpp edge_rule.cpp engine.cpp filter_bank.cpp
          frequency_scales.cpp mask_bank.cpp mask_recipes.cpp precision.cpp prepared_signal.cpp pywt_table.cpp
          reduction.cpp registry.cpp run_checks.cpp scales.cpp settings.cpp signal.cpp text.cpp wavelet.cpp
          wavelet_band.cpp)
# Only for the macros that step through UTF-8, which need no library.
target_include_directories(wavebench_core SYSTEM PRIVATE ${ICU_INCLUDE_DIRS})
# The pywt recipe takes floors of quotients: a fused multiply-add would move some of its table indices.
target_compile_options(wavebench_core PRIVATE -ffp-contract=off)
