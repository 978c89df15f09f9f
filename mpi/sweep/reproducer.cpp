// Writes a case as a C program that needs nothing but MPI.
#include <algorithm>
#include <sstream>

#include "core/text.h"
#include "mpi/sweep/script.h"

namespace wavebench::mpi::sweep {
namespace {

constexpr std::size_t line_width = 110;

/// Code that a program has only if its lines contain `use`.
struct Helper {
  const char* use;
  const char* code;
};

constexpr std::array helpers{Helper{"buffer(", R"(
/* A buffer has room for some elements, with guards around them, and a copy of what it should hold. */
enum { GUARD = GUARD_SLOTS * sizeof(T) };
static struct Buffer { const char *name; char *data, *expected; long slots; char *block; } buffers[16];
static int buffer_count;

static char *buffer(const char *name, long slots, int shift, int junk) {
  size_t size = slots * sizeof(T) + 2 * GUARD;
  struct Buffer *oldest = &buffers[buffer_count++ % 16];
  free(oldest->block);
  char *block = memset(malloc(2 * size + 128), junk, 2 * size + 128), *data = block + size + GUARD;
  data += 64 - (uintptr_t)data % 64 + shift;
  *oldest = (struct Buffer){name, data, block + GUARD, slots, block};
  return data;
}

static struct Buffer *find(const char *data) {
  struct Buffer *found = buffers;
  while (found->data != data) ++found;
  return found;
}

static void check(const char *data) {
  const struct Buffer *b = find(data);
  for (long i = -GUARD_SLOTS; i < b->slots + GUARD_SLOTS; ++i) {
    T actual, expected;
    memcpy(&actual, b->data + i * (long)sizeof(T), sizeof(T));
    memcpy(&expected, b->expected + i * (long)sizeof(T), sizeof(T));
    if (memcmp(&actual, &expected, sizeof(T)) == 0 || SAME(actual, expected)) continue;
    if (!has_told) printf("rank %d: element %ld of %s is " FORMAT " instead of " FORMAT "\n", rank, i, b->name, FIELDS(actual), FIELDS(expected));
    wrong = 1;
    return;
  }
}
)"},
                             Helper{"_layout,", R"(
/* Writes `count` elements from slot `first` on, where the layout has them. The values repeat. */
static void put(char *to, long first, long count, Layout layout, int spread, const T *values, long period) {
  for (long i = 0; i < count; ++i) {
    long slot = first + i / layout.elements * layout.extent * spread + layout.slots[i % layout.elements];
    memcpy(to + slot * (long)sizeof(T), &values[i % period], sizeof(T));
  }
}
#define PUT(to, first, count, layout, spread, ...) \
  put(to, first, count, layout, spread, (T[]){__VA_ARGS__}, sizeof((T[]){__VA_ARGS__}) / sizeof(T))
#define EXPECT(data, ...) PUT(find(data)->expected, __VA_ARGS__)
#define FILL(data, ...) (PUT(data, __VA_ARGS__), EXPECT(data, __VA_ARGS__))
)"},
                             Helper{"ignore(", R"(
/* Accepts whatever the buffer holds now. */
static void ignore(char *data) {
  memcpy(find(data)->expected - GUARD, data - GUARD, find(data)->slots * sizeof(T) + 2 * GUARD);
}
)"},
                             Helper{"REQUIRE(", R"(
static void require(const char *what, long long actual, long long expected) {
  if (actual != expected && !has_told) printf("rank %d: %s is %lld instead of %lld\n", rank, what, actual, expected);
  wrong |= actual != expected;
}
#define REQUIRE(actual, expected) require(#actual, actual, expected)
)"},
                             Helper{"save(", R"(
static void save(const char *path, const char *data, size_t size) {
  FILE *file = fopen(path, "wb");
  if (!file || fwrite(data, 1, size, file) != size || fclose(file) != 0) perror(path), exit(2);
}
)"},
                             Helper{"load(", R"(
static void load(const char *path, char *data, size_t size) {
  FILE *file = fopen(path, "rb");
  if (!file) perror(path), exit(2);
  if (fread(data, 1, size, file) != size && !has_told) printf("the file is too short\n");
  fclose(file);
}
)"}};

constexpr int alarm_seconds = 60;

constexpr const char* rounds = R"(
  /* A fault may depend on earlier calls, since libraries change their algorithms and rotate their buffers. */
  for (int round = 0; round < 16; ++round) {
    try_case();
    has_told = wrong;
    for (int i = 0; i <= round % 2; ++i) MPI_Barrier(MPI_COMM_WORLD);
  }
)";

/// Breaks a line after its commas and semicolons, or else between words.
std::string wrapped(std::string_view text, const std::string& indent, const std::string& later_indent,
                    std::string_view gap) {
  std::string lines = indent;
  while (text.size() > line_width) {
    const std::size_t end = text.rfind(gap, line_width);
    if (end == text.npos) break;
    lines.append(trim(text.substr(0, end + gap.size()))).append('\n' + later_indent);
    text.remove_prefix(end + gap.size());
  }
  return lines.append(text) + '\n';
}

void write_element(std::ostream& out, const Shape& shape) {
  const std::vector<Field>& fields = shape.element->fields;
  std::vector<std::string> members;
  std::vector<std::string> tests;
  std::vector<std::string> values;
  for (const Field& field : fields) {
    const std::string name = 'f' + std::to_string(members.size());
    const std::string access = fields.size() == 1 ? "" : '.' + name;
    members.push_back(field.c_type() + ' ' + name + ';');
    tests.push_back(is_logical(shape.op) && shape.element->family != Family::logical
                        ? "!a == !b"
                        : join({'a' + access, 'b' + access}, " == "));
    values.push_back("(long double)x" + access);
  }
  out << "/* An element of " << shape.element->name << ". */\n"
      << "typedef " << (fields.size() == 1 ? fields[0].c_type() : "struct { " + join(members, " ") + " }")
      << " T;\n"
      << "#define SAME(a, b) (" << join(tests, " && ") << ")\n"
      << "#define FORMAT \"" << join(std::vector<std::string>(fields.size(), "%.21Lg"), ", ") << "\"\n"
      << "#define FIELDS(x) " << join(values, ", ") << '\n';
}

void write_layouts(std::ostream& out, const std::string& body) {
  out << "\n/* Where a datatype's elements lie, counted in elements. */\n"
         "typedef struct { int elements, extent, slots[6]; } Layout;\n";
  for (const Layout& layout : all_layouts()) {
    if (body.find(' ' + std::string(layout.name) + "_layout,") == std::string::npos) continue;
    out << "static const Layout " << layout.name << "_layout = {" << layout.elements() << ", "
        << layout.extent << ", {";
    for (const int& slot : layout.slots) out << (&slot == layout.slots.data() ? "" : ", ") << slot;
    out << "}};\n";
  }
}

void write_user_op(std::ostream& out, const Shape& shape) {
  out << "\nstatic void combine(void *in, void *in_out, int *count, MPI_Datatype *type) {\n"
      << "  static const int extent = " << shape.send_layout->extent << ", slots[] = {";
  for (const int slot : shape.send_layout->slots) out << slot << ", ";
  out << "};\n"
         "  (void)type;\n"
         "  for (long item = 0; item < *count; ++item) {\n"
         "    for (size_t i = 0; i < sizeof slots / sizeof *slots; ++i) {\n"
         "      long slot = item * extent + slots[i];\n"
         "      uint64_t a = ((uint64_t *)in)[slot], b = ((uint64_t *)in_out)[slot];\n"
         "      ((uint64_t *)in_out)[slot] = "
      << user_op_in_c(shape.op) << ";\n    }\n  }\n}\n";
}

std::string rank_blocks(const Shape& shape) {
  std::string body;
  for (int rank = 0; rank < shape.key.ranks; ++rank) {
    Script script(shape, rank, Script::Purpose::program);
    script.perform();
    body += "  if (rank == " + std::to_string(rank) + ") {\n";
    for (const Line& line : script.lines()) {
      if (!line.text.empty()) body += wrapped(line.text, "    ", "        ", ", ");
    }
    body += "  }\n";
  }
  return body;
}

}  // namespace

std::string reproducer_of(const CaseKey& key, const std::vector<std::string>& heading) {
  const Shape shape = shape_of(key);
  const std::string body = rank_blocks(shape);
  std::ostringstream out;
  for (const std::string& paragraph : heading) {
    // A backslash or a trigraph at a line's end would carry the comment on, so the next line is one too.
    out << wrapped(escape_controls(paragraph), "// ", "// ", " ") << "//\n";
  }
  out << "// mpicc THIS_FILE.c && mpiexec -n " << key.ranks << " ./a.out\n"
      << "// It prints the first wrong element on each rank, and exits with status 1 if there is one.\n"
      << "// The fault may also crash it, or make it hang: SIGALRM then ends it after " << alarm_seconds
      << " s.\n";
  for (const char* header : {"mpi.h", "poll.h", "stdint.h", "stdio.h", "stdlib.h", "string.h", "unistd.h"})
    out << "#include <" << header << ">\n";
  out << "\nenum { GUARD_SLOTS = " << guard_slots << " };\nstatic int rank, wrong, has_told;\n\n";
  write_element(out, shape);
  write_layouts(out, body);
  for (const Helper& helper : helpers) {
    if (body.find(helper.use) != std::string::npos) out << helper.code;
  }
  if (body.find("MPI_Op_create") != std::string::npos) write_user_op(out, shape);
  out << "\nstatic void try_case(void) {\n" << body << "}\n";
  out << "\nint main(int argc, char **argv) {\n  static char output[BUFSIZ];\n  int ranks;\n"
         "  MPI_Init(&argc, &argv);\n"
         "  MPI_Comm_rank(MPI_COMM_WORLD, &rank);\n  MPI_Comm_size(MPI_COMM_WORLD, &ranks);\n"
      << "  if (ranks != " << key.ranks << ") printf(\"this needs " << key.ranks
      << " ranks\\n\"), MPI_Abort(MPI_COMM_WORLD, 2);\n"
      << "  alarm(" << alarm_seconds << ");\n"
      << "  setvbuf(stdout, output, _IOLBF, sizeof output);\n"
      << (shape.subject->has(Subject::file)
              ? "  MPI_File_set_errhandler(MPI_FILE_NULL, MPI_ERRORS_ARE_FATAL);\n"
              : "")
      << rounds << "  MPI_Finalize();\n  return wrong;\n}\n";
  return out.str();
}

}  // namespace wavebench::mpi::sweep
