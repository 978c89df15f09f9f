# The module behind `import wavebench`. pip builds it through the root's pyproject.toml.
find_package(Python 3.10 REQUIRED COMPONENTS Interpreter Development.Module)
find_package(OpenMP REQUIRED COMPONENTS CXX)
find_package(nanobind CONFIG REQUIRED)

# nanobind's own files do not compile as one.
set(CMAKE_UNITY_BUILD OFF)
nanobind_add_module(_core NB_SUPPRESS_WARNINGS banks.cpp callables.cpp filters.cpp module.cpp suite.cpp)
target_compile_options(nanobind-static PRIVATE -w)
set_target_properties(_core PROPERTIES UNITY_BUILD ON INSTALL_RPATH_USE_LINK_PATH ON)
target_link_libraries(_core PRIVATE wavebench::gpu_cases OpenMP::OpenMP_CXX)
# Another copy of these libraries in the process, such as a framework's CUDA runtime, must not take their place.
target_link_options(_core PRIVATE LINKER:--exclude-libs,ALL LINKER:--as-needed)
install(TARGETS _core LIBRARY DESTINATION wavebench)
