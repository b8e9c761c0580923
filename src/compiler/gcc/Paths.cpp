#include "compiler/gcc/Paths.h"

namespace ompxray::plugin {
namespace {

/// Bounds a chain of temporaries, which can be a circle.
constexpr int MaxDepth = 24;

std::pair<tree, tree> keyOf(tree Object) {
  return TREE_CODE(Object) == COMPONENT_REF
             ? std::pair(TREE_OPERAND(Object, 0), TREE_OPERAND(Object, 1))
             : std::pair(Object, tree{});
}

bool isTemporary(tree Object) {
  Object = keyOf(Object).first;
  return TREE_CODE(Object) == SSA_NAME ||
         (VAR_P(Object) && DECL_ARTIFICIAL(Object));
}

/// GCC names the copy of a variable after it, as in "a.0", and captures and
/// results with a prefix.
std::string programsNameOf(tree Declared) {
  std::string Name = nameOfDeclaration(Declared);
  Name.resize(std::min(Name.size(), Name.find('.')));
  if (DECL_ARTIFICIAL(Declared) &&
      (Name == "parm" || Name == "atmp" || Name == "iftmp" ||
       Name == "__closure" || isHostAssociation(Declared)))
    return "";
  if (Name == "__chain")
    return "";
  for (const std::string_view Prefix : {"__result_", "__"})
    if (Name.starts_with(Prefix) &&
        (isFortran() || TREE_CODE(Declared) == FIELD_DECL))
      return Name.substr(Prefix.size());
  return Name;
}

} // namespace

void PathFinder::note(const gimple *Statement) {
  if (!is_gimple_assign(Statement) ||
      !isTemporary(gimple_assign_lhs(Statement)))
    return;
  // A sum of a pointer, and a conversion, keep their first operand's object.
  const tree_code Code = gimple_assign_rhs_code(Statement);
  if (tree First = gimple_assign_rhs1(Statement);
      !CONSTANT_CLASS_P(First) &&
      (gimple_assign_single_p(Statement) || Code == POINTER_PLUS_EXPR ||
       CONVERT_EXPR_CODE_P(Code)))
    Values[keyOf(gimple_assign_lhs(Statement))] = First;
}

tree PathFinder::valueOf(tree Temporary) const {
  const auto Found = Values.find(keyOf(Temporary));
  return Found == Values.end() ? nullptr : Found->second;
}

std::string PathFinder::pointeeOf(tree Pointer, int Depth) const {
  STRIP_NOPS(Pointer);
  if (Depth > MaxDepth)
    return "";
  if (TREE_CODE(Pointer) == ADDR_EXPR)
    return pathOf(TREE_OPERAND(Pointer, 0), Depth + 1);
  if (tree Value = TREE_CODE(Pointer) == POINTER_PLUS_EXPR
                       ? TREE_OPERAND(Pointer, 0)
                       : valueOf(Pointer))
    return pointeeOf(Value, Depth + 1);
  const std::string Path = pathOf(Pointer, Depth + 1);
  return Path.empty() || isFortran() ||
                 TREE_CODE(TREE_TYPE(Pointer)) == REFERENCE_TYPE
             ? Path
             : Path + "[]";
}

std::string PathFinder::memberOf(tree Reference, int Depth) const {
  tree Holder = TREE_OPERAND(Reference, 0), Member = TREE_OPERAND(Reference, 1);
  std::string Path = pathOf(Holder, Depth + 1);
  std::string Name = programsNameOf(Member);
  // A descriptor, a class container and a base class are no part of a name.
  if (isDescriptor(TREE_TYPE(Holder)) || Name.empty() || Name == "_data")
    return Path;
  const bool IsCommonBlock =
      isFortran() && VAR_P(Holder) && DECL_COMMON(Holder);
  if (Path.empty() || Path == "this[]" || IsCommonBlock)
    return Name;
  if (isFortran())
    return Path + "%" + Name;
  const bool IsThroughPointer =
      Path.ends_with("[]") && TREE_CODE(Holder) != ARRAY_REF;
  return IsThroughPointer ? Path.replace(Path.size() - 2, 2, "->") + Name
                          : Path + "." + Name;
}

std::string PathFinder::pathOf(tree Object, int Depth) const {
  STRIP_NOPS(Object);
  // A temporary descriptor stands for the array that it describes.
  const auto Data = isDescriptor(TREE_TYPE(Object))
                        ? Values.find({Object, TYPE_FIELDS(TREE_TYPE(Object))})
                        : Values.end();
  if (tree Value = Depth >= MaxDepth      ? nullptr
                   : Data != Values.end() ? Data->second
                                          : valueOf(Object))
    if (std::string Path = pathOf(Value, Depth + 1); !Path.empty())
      return Path;
  switch (TREE_CODE(Object)) {
  case VAR_DECL:
  case PARM_DECL:
  case RESULT_DECL:
    return programsNameOf(Object);
  case MEM_REF:
  case INDIRECT_REF:
    return pointeeOf(TREE_OPERAND(Object, 0), Depth);
  case COMPONENT_REF:
    return memberOf(Object, Depth);
  case ARRAY_REF: {
    const std::string Path = pathOf(TREE_OPERAND(Object, 0), Depth + 1);
    return Path.empty() || isFortran() ? Path : Path + "[]";
  }
  case ADDR_EXPR:
  case VIEW_CONVERT_EXPR:
    return pathOf(TREE_OPERAND(Object, 0), Depth + 1);
  default:
    return "";
  }
}

std::string bareNameOf(std::string Path) {
  while (Path.ends_with("[]"))
    Path.resize(Path.size() - 2);
  return Path;
}

} // namespace ompxray::plugin
