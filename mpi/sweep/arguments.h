// The arguments of an MPI call, each as a value and as the C that stands for it.
#pragma once

#include <mpi.h>

#include <concepts>
#include <string>

namespace wavebench::mpi::sweep {

template <class T>
struct Arg {
  T value{};
  std::string text{};
};

using TypeArg = Arg<MPI_Datatype>;
using Address = Arg<void*>;

/// A variable of the case, which a Script keeps.
template <class T>
struct Variable {
  T* place = nullptr;
  std::string name{};

  Arg<T> get() const { return {*place, name}; }
  Arg<T*> out() const { return {place, '&' + name}; }
  /// For the calls that return a pointer through a `void*`.
  Address untyped_out() const { return {static_cast<void*>(place), '&' + name}; }
};

template <class Pointer>
struct Function {
  Pointer pointer;
  const char* name;
};

/// An MPI function, a constant of that type, and an integer constant, each with its name.
#define WAVEBENCH_FN(name) (::wavebench::mpi::sweep::Function<decltype(&(name))>{&(name), #name})
#define WAVEBENCH_CONSTANT(type, name) (::wavebench::mpi::sweep::Arg<type>{name, #name})
#define WAVEBENCH_INT(name) (::wavebench::mpi::sweep::Arg<int>{name, #name})

template <class T>
const T& value_of(const Arg<T>& argument) {
  return argument.value;
}
auto value_of(std::integral auto number) { return number; }

template <class T>
const std::string& text_of(const Arg<T>& argument) {
  return argument.text;
}
std::string text_of(std::integral auto number) { return std::to_string(number); }

inline Address no_buffer() { return {nullptr, "NULL"}; }
inline Address in_place_buffer() { return WAVEBENCH_CONSTANT(void*, MPI_IN_PLACE); }
inline Arg<MPI_Info> no_info() { return WAVEBENCH_CONSTANT(MPI_Info, MPI_INFO_NULL); }
inline Arg<MPI_Status*> no_status() { return WAVEBENCH_CONSTANT(MPI_Status*, MPI_STATUS_IGNORE); }

}  // namespace wavebench::mpi::sweep
