# Debian's FFTW comes with no CMake package.
find_path(FFTW_INCLUDE_DIR fftw3.h REQUIRED)
find_library(FFTW_DOUBLE_LIBRARY fftw3 REQUIRED)
find_library(FFTW_FLOAT_LIBRARY fftw3f REQUIRED)

wavebench_library(fft SOURCES real_fft.cpp PUBLIC wavebench::core PRIVATE ${FFTW_DOUBLE_LIBRARY} ${FFTW_FLOAT_LIBRARY})
target_include_directories(wavebench_fft SYSTEM PRIVATE ${FFTW_INCLUDE_DIR})
# GCC allows a class a member of a file-local type only in the file that it was asked to compile.
set_target_properties(wavebench_fft PROPERTIES UNITY_BUILD OFF)
