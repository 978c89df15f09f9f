#include "mpi/sweep/layouts.h"

#include "mpi/sweep/script.h"

namespace wavebench::mpi::sweep {
namespace {

using NewType = Arg<MPI_Datatype*>;

/// A type that only serves to build another.
TypeArg inner_vector(Script& s, int blocks, int stride, const TypeArg& element) {
  const Variable<MPI_Datatype> inner = s.new_type("inner_type");
  s.call(WAVEBENCH_FN(MPI_Type_vector), blocks, 1, stride, element, inner.out());
  return inner.get();
}

}  // namespace

std::span<const Layout> all_layouts() {
  static const std::vector<Layout> layouts{
      {"plain", {0}, 1, true},
      {"contiguous",
       {0, 1, 2, 3, 4, 5},
       6,
       true,
       [](Script& s, const TypeArg& element, MPI_Aint, const NewType& type) {
         s.call(WAVEBENCH_FN(MPI_Type_contiguous), 6, element, type);
       }},
      {"vector",
       {0, 1, 3, 4, 6, 7},
       8,
       true,
       [](Script& s, const TypeArg& element, MPI_Aint, const NewType& type) {
         s.call(WAVEBENCH_FN(MPI_Type_vector), 3, 2, 3, element, type);
       }},
      {"backward",
       {0, -1, -2, -3, -4, -5},
       6,
       false,
       [](Script& s, const TypeArg& element, MPI_Aint, const NewType& type) {
         s.call(WAVEBENCH_FN(MPI_Type_vector), 6, 1, -1, element, type);
       }},
      {"nested",
       {0, 2, 4, 10, 12, 14},
       15,
       true,
       [](Script& s, const TypeArg& element, MPI_Aint, const NewType& type) {
         s.call(WAVEBENCH_FN(MPI_Type_vector), 2, 1, 2, inner_vector(s, 3, 2, element), type);
       }},
      {"hvector",
       {0, 1, 2, 5, 6, 7},
       8,
       true,
       [](Script& s, const TypeArg& element, MPI_Aint size, const NewType& type) {
         s.call(WAVEBENCH_FN(MPI_Type_create_hvector), 2, 3, 5 * size, element, type);
       }},
      {"indexed",
       {6, 7, 0, 2, 3, 4},
       8,
       false,
       [](Script& s, const TypeArg& element, MPI_Aint, const NewType& type) {
         s.call(WAVEBENCH_FN(MPI_Type_indexed), 4, s.ints({2, 0, 1, 3}), s.ints({6, 5, 0, 2}), element, type);
       }},
      {"hindexed",
       {1, 3, 4, 7, 8, 9},
       9,
       false,
       [](Script& s, const TypeArg& element, MPI_Aint size, const NewType& type) {
         s.call(WAVEBENCH_FN(MPI_Type_create_hindexed), 3, s.ints({1, 2, 3}),
                s.addresses({size, 3 * size, 7 * size}), element, type);
       }},
      {"indexed_block",
       {4, 5, 0, 1, 7, 8},
       9,
       false,
       [](Script& s, const TypeArg& element, MPI_Aint, const NewType& type) {
         s.call(WAVEBENCH_FN(MPI_Type_create_indexed_block), 3, 2, s.ints({4, 0, 7}), element, type);
       }},
      {"hindexed_block",
       {0, 1, 2, 4, 5, 6},
       7,
       true,
       [](Script& s, const TypeArg& element, MPI_Aint size, const NewType& type) {
         s.call(WAVEBENCH_FN(MPI_Type_create_hindexed_block), 2, 3, s.addresses({0, 4 * size}), element,
                type);
       }},
      {"struct",
       {3, 4, 5, 6, 0, 1},
       7,
       false,
       [](Script& s, const TypeArg& element, MPI_Aint size, const NewType& type) {
         s.call(WAVEBENCH_FN(MPI_Type_create_struct), 2, s.ints({4, 2}), s.addresses({3 * size, 0}),
                s.types({element, element}), type);
       }},
      {"subarray",
       {5, 6, 7, 9, 10, 11},
       12,
       true,
       [](Script& s, const TypeArg& element, MPI_Aint, const NewType& type) {
         s.call(WAVEBENCH_FN(MPI_Type_create_subarray), 2, s.ints({3, 4}), s.ints({2, 3}), s.ints({1, 1}),
                WAVEBENCH_INT(MPI_ORDER_C), element, type);
       }},
      {"fortran_subarray",
       {1, 2, 3, 5, 6, 7},
       12,
       true,
       [](Script& s, const TypeArg& element, MPI_Aint, const NewType& type) {
         s.call(WAVEBENCH_FN(MPI_Type_create_subarray), 2, s.ints({4, 3}), s.ints({3, 2}), s.ints({1, 0}),
                WAVEBENCH_INT(MPI_ORDER_FORTRAN), element, type);
       }},
      {"darray",
       {2, 3, 6, 7, 10, 11},
       12,
       true,
       [](Script& s, const TypeArg& element, MPI_Aint, const NewType& type) {
         s.call(WAVEBENCH_FN(MPI_Type_create_darray), 2, 1, 1, s.ints({12}),
                s.array<int>("int", {WAVEBENCH_INT(MPI_DISTRIBUTE_CYCLIC)}), s.ints({2}), s.ints({2}),
                WAVEBENCH_INT(MPI_ORDER_C), element, type);
       }},
      {"resized",
       {0, 1, 2, 3, 4, 5},
       8,
       false,
       [](Script& s, const TypeArg& element, MPI_Aint size, const NewType& type) {
         s.call(WAVEBENCH_FN(MPI_Type_create_resized), inner_vector(s, 6, 1, element), -size, 8 * size, type);
       }},
      {"dup",
       {0, 2, 4, 6, 8, 10},
       11,
       true,
       [](Script& s, const TypeArg& element, MPI_Aint, const NewType& type) {
         s.call(WAVEBENCH_FN(MPI_Type_dup), inner_vector(s, 6, 2, element), type);
       }},
  };
  return layouts;
}

}  // namespace wavebench::mpi::sweep
