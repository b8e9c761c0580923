#include "compiler/gcc/Emit.h"

namespace ompxray::plugin {
namespace {

/// By their names, and the types of their results and parameters.
std::map<std::pair<std::string, std::vector<tree>>, tree> Hooks;
/// By the UID of an outlined function.
std::map<unsigned, std::string> ParentNames;

tree addressOrNumber(tree Value) {
  return fold_convert(ptr_type_node, Value ? Value : null_pointer_node);
}

tree halves(std::uint32_t Low, std::uint32_t High) {
  return word(std::uint64_t{High} << 32 | Low);
}

/// The words of a layout::Source, for a place in Block and for the calls that
/// were inlined around it.
std::vector<tree> sourceWords(location_t Where, tree Block,
                              const std::string &Variable) {
  while (Block && TREE_CODE(Block) == BLOCK &&
         !inlined_function_outer_scope_p(Block))
    Block = BLOCK_SUPERCONTEXT(Block);
  tree Inlined = Block && TREE_CODE(Block) == BLOCK
                     ? block_ultimate_origin(Block)
                     : nullptr;
  const bool IsInlined = Inlined && TREE_CODE(Inlined) == FUNCTION_DECL;
  const expanded_location Place = expand_location(
      LOCATION_LOCUS(Where) ? Where
                            : DECL_SOURCE_LOCATION(current_function_decl));
  return {text(Place.file ? Place.file : ""),
          text(nameOfFunction(IsInlined ? Inlined : current_function_decl)),
          text(Variable),
          IsInlined
              ? staticWords(sizeof(layout::Source) / sizeof(void *),
                            [Block](tree) {
                              return sourceWords(BLOCK_SOURCE_LOCATION(Block),
                                                 BLOCK_SUPERCONTEXT(Block), "");
                            })
              : nullptr,
          halves(layout::packedLine(Place.line, Place.column), 0)};
}

} // namespace

tree text(const std::string &Contents) {
  return build_string_literal(Contents.size() + 1, Contents.c_str());
}

tree hook(const char *Name, tree Result, std::span<const tree> Arguments) {
  std::vector<tree> Types{Result};
  for (tree Given : Arguments)
    Types.push_back(POINTER_TYPE_P(TREE_TYPE(Given)) ? ptr_type_node
                                                     : TREE_TYPE(Given));
  tree &Declared = Hooks[{Name, Types}];
  if (Declared)
    return Declared;
  Declared = build_fn_decl(
      (std::string("ompxray_") + Name).c_str(),
      build_function_type_array(Result, static_cast<int>(Arguments.size()),
                                Types.data() + 1));
  DECL_IGNORED_P(Declared) = 1;
  SET_DECL_ASSEMBLER_NAME(Declared, DECL_NAME(Declared));
  DECL_ATTRIBUTES(Declared) =
      tree_cons(get_identifier("leaf"), nullptr,
                tree_cons(get_identifier("noplt"), nullptr, nullptr));
  DECL_VISIBILITY(Declared) = VISIBILITY_DEFAULT;
  DECL_VISIBILITY_SPECIFIED(Declared) = 1;
  return Declared;
}

void markHooksAsLive() {
  for (auto &[Key, Declared] : Hooks)
    gt_ggc_mx(Declared);
}

gcall *hookCall(const char *Name, const std::vector<tree> &Arguments,
                location_t Where) {
  auto_vec<tree> Given;
  for (tree Each : Arguments)
    Given.safe_push(Each);
  gcall *Call =
      gimple_build_call_vec(hook(Name, void_type_node, Arguments), Given);
  gimple_set_location(Call, Where);
  return Call;
}

tree hookExpression(const char *Name, std::vector<tree> Arguments,
                    location_t Where, tree Result) {
  return build_call_expr_loc_array(Where, hook(Name, Result, Arguments),
                                   static_cast<int>(Arguments.size()),
                                   Arguments.data());
}

tree staticWords(std::size_t Count,
                 const std::function<std::vector<tree>(tree)> &Make) {
  tree Type = build_array_type_nelts(ptr_type_node, Count);
  tree Array = build_decl(UNKNOWN_LOCATION, VAR_DECL,
                          create_tmp_var_name("ompxray"), Type);
  TREE_STATIC(Array) = TREE_ADDRESSABLE(Array) = TREE_USED(Array) = 1;
  DECL_ARTIFICIAL(Array) = DECL_IGNORED_P(Array) = 1;
  SET_DECL_ASSEMBLER_NAME(
      Array, get_identifier(("*.L" + nameOfDeclaration(Array)).c_str()));
  vec<constructor_elt, va_gc> *Words = nullptr;
  for (tree Each : Make(build_fold_addr_expr(Array)))
    CONSTRUCTOR_APPEND_ELT(Words, size_int(vec_safe_length(Words)),
                           addressOrNumber(Each));
  DECL_INITIAL(Array) = build_constructor(Type, Words);
  TREE_CONSTANT(DECL_INITIAL(Array)) = TREE_STATIC(DECL_INITIAL(Array)) = 1;
  varpool_node::finalize_decl(Array);
  if (varpool_node *Node = varpool_node::get(Array);
      symtab->state > CONSTRUCTION && !Node->analyzed)
    Node->analyze();
  return build_fold_addr_expr(Array);
}

tree accessSite(const gimple *At, const SiteFacts &Facts) {
  static std::uint32_t Position = 0;
  return staticWords(sizeof(gcc::AccessSite) / sizeof(void *), [&](tree Own) {
    std::vector<tree> Words =
        sourceWords(gimple_location(At), gimple_block(At), Facts.Variable);
    Words.insert(Words.end(),
                 {Own, text(Facts.Operator), nullptr,
                  halves(Facts.Size, Facts.RaceFlags),
                  halves(DECL_UID(current_function_decl), ++Position), nullptr,
                  nullptr, nullptr, word(Facts.Flags), nullptr, nullptr});
    return Words;
  });
}

std::string nameOfFunction(tree Function) {
  Function = DECL_ORIGIN(Function);
  if (const auto Parent = ParentNames.find(DECL_UID(Function));
      Parent != ParentNames.end())
    return Parent->second;
  if (DECL_ASSEMBLER_NAME_SET_P(Function) &&
      id_equal(DECL_ASSEMBLER_NAME(Function), "MAIN__"))
    return "main";
  if (isFortran())
    return nameOfDeclaration(Function).substr(
        0, nameOfDeclaration(Function).find('.'));
  // Less the arguments of templates, and the suffix of a clone.
  std::string Name;
  int Depth = 0;
  std::string Whole = lang_hooks.decl_printable_name(Function, 1);
  if (const std::string_view Unnamed = "{anonymous}::";
      Whole.starts_with(Unnamed))
    Whole.erase(0, Unnamed.size());
  const std::size_t Operator = Whole.rfind("operator");
  for (const char Letter : Whole.substr(0, Operator)) {
    Depth += Letter == '<';
    if (!Depth)
      Name += Letter;
    Depth -= Letter == '>';
  }
  if (Operator == std::string::npos)
    return Name.substr(0, Name.find('.'));
  return Name.ends_with("::::") ? Whole.substr(Operator)
                                : Name + Whole.substr(Operator);
}

void noteOutlined(tree Child, tree Parent) {
  ParentNames[DECL_UID(Child)] = nameOfFunction(Parent);
}

Inserter::~Inserter() {
  for (gimple_stmt_iterator Each = gsi_start(Made); !gsi_end_p(Each);
       gsi_next(&Each))
    gimple_set_location(gsi_stmt(Each), gimple_location(Anchor));
  gimple_stmt_iterator At = gsi_for_stmt(Anchor);
  if (!Made)
    return;
  if (Where == Before)
    gsi_insert_seq_before(&At, Made, GSI_SAME_STMT);
  else if (!stmt_ends_bb_p(Anchor))
    gsi_insert_seq_after(&At, Made, GSI_SAME_STMT);
  else if (edge Onward = find_fallthru_edge(gimple_bb(Anchor)->succs))
    gsi_insert_seq_on_edge_immediate(Onward, Made);
}

tree Inserter::value(tree Expression) {
  gimple_seq Steps = nullptr;
  tree Result =
      force_gimple_operand(unshare_expr(Expression), &Steps, true, nullptr);
  gimple_seq_add_seq_without_update(&Made, Steps);
  return Result;
}

tree Inserter::asWord(tree Expression) {
  return value(fold_convert(wordType(), Expression));
}

tree Inserter::call(const char *Name, std::vector<tree> Arguments,
                    tree Result) {
  auto_vec<tree> Given;
  for (tree &Each : Arguments)
    Given.safe_push(Each = value(Each));
  gcall *Call = gimple_build_call_vec(hook(Name, Result, Arguments), Given);
  if (Result != void_type_node)
    gimple_call_set_lhs(Call, make_ssa_name(Result));
  add(Call);
  return gimple_call_lhs(Call);
}

} // namespace ompxray::plugin
