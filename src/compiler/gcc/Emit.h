// Makes the calls of hooks, and the constants that they are given.
#pragma once

#include "GccHooks.h"
#include "compiler/gcc/Gcc.h"

namespace ompxray::plugin {

inline tree wordType() { return uint64_type_node; }
inline tree word(std::uint64_t Value) {
  return build_int_cstu(wordType(), Value);
}
/// Two words, which a function returns in registers.
inline tree pairType() { return build_complex_type(wordType()); }

tree text(const std::string &Contents);

/// The function "ompxray_" Name, which takes such arguments. It neither throws
/// nor calls back.
tree hook(const char *Name, tree Result, std::span<const tree> Arguments);

/// For GCC's garbage collector.
void markHooksAsLive();

/// For a body that is not in SSA form yet. The arguments are GIMPLE values.
gcall *hookCall(const char *Name, const std::vector<tree> &Arguments,
                location_t Where);

/// For a function that is still its front end's tree.
tree hookExpression(const char *Name, std::vector<tree> Arguments,
                    location_t Where, tree Result = void_type_node);

/// The address of a new static array of these words, which are numbers or
/// addresses. Make(tree Address) returns them.
tree staticWords(std::size_t Count,
                 const std::function<std::vector<tree>(tree)> &Make);

struct SiteFacts {
  std::uint64_t Size = 0, Flags = 0;
  std::uint32_t RaceFlags = 0;
  std::string Operator, Variable;
};
/// The address of a new gcc::AccessSite for a statement of the current
/// function.
tree accessSite(const gimple *At, const SiteFacts &Facts);

/// As reports show it. An outlined function has the name of the one that its
/// region is written in.
std::string nameOfFunction(tree Function);
void noteOutlined(tree Child, tree Parent);

/// Adds statements to a function in SSA form, next to one of its own.
class Inserter {
public:
  enum Side : std::uint8_t { Before, After };
  explicit Inserter(gimple *Anchor, Side Where = Before)
      : Anchor(Anchor), Where(Where) {}
  /// Inserts what has been made.
  ~Inserter();
  Inserter(const Inserter &) = delete;

  /// Any expression, as a GIMPLE value.
  tree value(tree Expression);
  /// A number or a pointer as a word, with its sign extended.
  tree asWord(tree Expression);
  /// Null if Result is void. Arguments may be any expressions.
  tree call(const char *Name, std::vector<tree> Arguments,
            tree Result = void_type_node);
  tree part(tree Pair, tree_code Which) {
    return value(build1(Which, wordType(), Pair));
  }
  gimple *last() const { return gimple_seq_last_stmt(Made); }
  void add(gimple *New) { gimple_seq_add_stmt_without_update(&Made, New); }

private:
  gimple *Anchor;
  Side Where;
  gimple_seq Made = nullptr;
};

} // namespace ompxray::plugin
