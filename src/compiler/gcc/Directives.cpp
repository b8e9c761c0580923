#include "compiler/gcc/Directives.h"

#include "compiler/gcc/Emit.h"
#include "compiler/gcc/Loops.h"
#include "compiler/gcc/Paths.h"
#include "compiler/gcc/Sections.h"
#include "compiler/gcc/Written.h"
#include "compiler/roles/Roles.h"

namespace ompxray::plugin {
namespace {

struct ClauseFacts {
  /// As it was before omplower.
  tree Object;
  std::string Name, Traits;
  bool Attaches = false;
  /// A constant or a variable; null if it is 0.
  tree Bias = nullptr;
};

struct DirectiveFacts {
  expanded_location Where;
  bool IsSerial;
  std::vector<ClauseFacts> Clauses;
};

/// Of the current function.
std::map<const gimple *, DirectiveFacts> ReadDirectives;

bool isMap(tree Clause, std::initializer_list<gomp_map_kind> Kinds) {
  return OMP_CLAUSE_CODE(Clause) == OMP_CLAUSE_MAP &&
         std::ranges::count(Kinds, OMP_CLAUSE_MAP_KIND(Clause)) != 0;
}

bool makesItem(tree Clause) {
  switch (OMP_CLAUSE_CODE(Clause)) {
  case OMP_CLAUSE_MAP:
  case OMP_CLAUSE_TO:
  case OMP_CLAUSE_FROM:
  case OMP_CLAUSE_FIRSTPRIVATE:
  case OMP_CLAUSE_USE_DEVICE_PTR:
  case OMP_CLAUSE_USE_DEVICE_ADDR:
  case OMP_CLAUSE_IS_DEVICE_PTR:
  case OMP_CLAUSE_HAS_DEVICE_ADDR:
    return true;
  default:
    return false;
  }
}

/// gfortran can give the elements of any array the type of a character.
bool hasOnlyNumbers(tree Type) {
  if (TREE_CODE(Type) == ARRAY_TYPE)
    return hasOnlyNumbers(TREE_TYPE(Type));
  if (TREE_CODE(Type) != RECORD_TYPE)
    return isNumber(Type) && Type != char_type_node;
  for (tree Member = TYPE_FIELDS(Type); Member; Member = DECL_CHAIN(Member))
    if (TREE_CODE(Member) == FIELD_DECL && !hasOnlyNumbers(TREE_TYPE(Member)))
      return false;
  return COMPLETE_TYPE_P(Type);
}

std::string traitsOf(tree Clause, bool IsOpenAcc) {
  const omp_clause_code Code = OMP_CLAUSE_CODE(Clause);
  if (Code == OMP_CLAUSE_IS_DEVICE_PTR || Code == OMP_CLAUSE_HAS_DEVICE_ADDR)
    return {gcc::IsDeviceAddress};
  if (Code != OMP_CLAUSE_FIRSTPRIVATE)
    return "";
  tree Type = TREE_TYPE(OMP_CLAUSE_DECL(Clause));
  if (lang_hooks.decls.omp_privatize_by_reference(OMP_CLAUSE_DECL(Clause)))
    Type = TREE_TYPE(Type);
  std::string Traits(IsOpenAcc, gcc::IsPrivateCopy);
  Traits.append(OMP_CLAUSE_FIRSTPRIVATE_IMPLICIT(Clause), gcc::IsImplicit);
  Traits.append(POINTER_TYPE_P(Type) && !isFortran(), gcc::IsPointer);
  Traits.append(hasOnlyNumbers(POINTER_TYPE_P(Type) ? TREE_TYPE(Type) : Type),
                gcc::HasOnlyNumbers);
  return Traits.append(isNumber(Type), gcc::IsScalar);
}

DirectiveFacts factsOf(gomp_target &Directive, const PathFinder &Paths) {
  DirectiveFacts Facts{expand_location(gimple_location(&Directive)),
                       !sharesLoops(Directive),
                       {}};
  const WrittenDirective Written(Facts.Where);
  Facts.Where.line = Written.firstLine();
  for (tree Clause = gimple_omp_target_clauses(&Directive); Clause;
       Clause = OMP_CLAUSE_CHAIN(Clause)) {
    if (!makesItem(Clause))
      continue;
    if (isMap(Clause, {GOMP_MAP_FIRSTPRIVATE_POINTER,
                       GOMP_MAP_FIRSTPRIVATE_REFERENCE})) {
      if (!Facts.Clauses.empty())
        Facts.Clauses.back().Bias = OMP_CLAUSE_SIZE(Clause);
      continue;
    }
    tree Object = OMP_CLAUSE_DECL(Clause);
    const std::string Path = Paths.pathOf(Object), Item = Written.itemAt(Path);
    ClauseFacts New{Object,
                    Item.empty() || isMap(Clause, {GOMP_MAP_STRUCT})
                        ? bareNameOf(Path)
                        : Item,
                    traitsOf(Clause, is_gimple_omp_oacc(&Directive))};
    if (OMP_CLAUSE_CODE(Clause) == OMP_CLAUSE_MAP) {
      New.Traits.append(Written.isKnown() && Item.empty() &&
                            is_gimple_omp_offloaded(&Directive) &&
                            !isMap(Clause, {GOMP_MAP_STRUCT}),
                        gcc::IsImplicit);
      New.Traits.append(
          hasOnlyNumbers(TREE_TYPE(Object)) &&
              (DECL_P(Object) || !integer_zerop(OMP_CLAUSE_SIZE(Clause))) &&
              !isMap(Clause, {GOMP_MAP_STRUCT}),
          gcc::HasOnlyNumbers);
      New.Traits.append(isHostAssociation(Object) &&
                            POINTER_TYPE_P(TREE_TYPE(Object)),
                        gcc::IsCompilersOwn);
      // A kernels construct copies such a pointer, and a parallel one makes it
      // firstprivate.
      if (DECL_P(Object) && POINTER_TYPE_P(TREE_TYPE(Object)) && !isFortran() &&
          is_gimple_omp_oacc(&Directive) &&
          New.Traits.find(gcc::IsImplicit) != std::string::npos &&
          !isMap(Clause, {GOMP_MAP_POINTER, GOMP_MAP_FORCE_DEVICEPTR}))
        New.Traits += {gcc::IsPrivateCopy, gcc::IsPointer};
      New.Attaches = isMap(Clause, {GOMP_MAP_ATTACH, GOMP_MAP_DETACH});
    }
    Facts.Clauses.push_back(std::move(New));
  }
  return Facts;
}

/// gfortran keeps the dimensions of such an array only in the type that it
/// makes for debug information.
void announceBounds(gimple_stmt_iterator &At, tree Array) {
  const bool IsPointer = POINTER_TYPE_P(TREE_TYPE(Array));
  tree Type = IsPointer ? TREE_TYPE(TREE_TYPE(Array)) : TREE_TYPE(Array);
  for (tree Named : {Type, TREE_TYPE(Array)})
    if (TYPE_NAME(Named) && TREE_CODE(TYPE_NAME(Named)) == TYPE_DECL &&
        DECL_ORIGINAL_TYPE(TYPE_NAME(Named)))
      Type = DECL_ORIGINAL_TYPE(TYPE_NAME(Named));
  const auto IsAtHand = [](tree Value) {
    return TREE_CODE(Value) == INTEGER_CST ||
           (DECL_P(Value) && is_gimple_reg(Value) &&
            !DECL_HAS_VALUE_EXPR_P(Value) &&
            DECL_CONTEXT(Value) == current_function_decl);
  };
  if (IsPointer ? !IsAtHand(Array)
                : !TREE_ADDRESSABLE(Array) && !is_global_var(Array))
    return;
  // The outermost type is the last dimension.
  std::vector<tree> Bounds;
  for (Type = POINTER_TYPE_P(Type) ? TREE_TYPE(Type) : Type;
       TREE_CODE(Type) == ARRAY_TYPE && !TYPE_STRING_FLAG(Type);
       Type = TREE_TYPE(Type)) {
    tree Lower =
        TYPE_DOMAIN(Type) ? TYPE_MIN_VALUE(TYPE_DOMAIN(Type)) : nullptr;
    tree Upper = Lower && TYPE_MAX_VALUE(TYPE_DOMAIN(Type))
                     ? TYPE_MAX_VALUE(TYPE_DOMAIN(Type))
                     : Lower;
    if (!Lower || !IsAtHand(Lower) || !IsAtHand(Upper))
      return;
    Bounds.insert(Bounds.begin(), {Lower, Upper});
  }
  for (std::size_t Index = 0;
       int_size_in_bytes(Type) > 0 && Index < Bounds.size(); Index += 2)
    gsi_insert_before(&At,
                      hookCall("gcc_dimension",
                               {IsPointer ? Array : build_fold_addr_expr(Array),
                                word(int_size_in_bytes(Type)),
                                word((Bounds.size() - Index) / 2 - 1),
                                Bounds[Index], Bounds[Index + 1]},
                               gimple_location(gsi_stmt(At))),
                      GSI_SAME_STMT);
}

std::string record(char Letter, std::initializer_list<std::string> Fields) {
  std::string Text(1, Letter);
  for (const std::string &Field : Fields)
    Text += Field + gcc::FieldEnd;
  return Text + gcc::RecordEnd;
}

/// OpenACC's routines that do what a data clause does.
void announceRoutine(gimple_stmt_iterator &At, const PathFinder &Paths) {
  gimple *Call = gsi_stmt(At);
  tree Callee = is_gimple_call(Call) && gimple_call_num_args(Call)
                    ? gimple_call_fndecl(Call)
                    : nullptr;
  if (!Callee || !nameOfDeclaration(Callee).starts_with("acc_") ||
      !roles::matches(
          "acc_(p|present_or_)?(copyin|create|copyout|delete|update).*",
          nameOfDeclaration(Callee)))
    return;
  const expanded_location Where = expand_location(gimple_location(Call));
  const std::string Text =
      record(gcc::DirectiveRecord, {Where.file ? Where.file : "",
                                    nameOfFunction(current_function_decl),
                                    std::to_string(Where.line), "0", ""}) +
      record(gcc::ItemRecord,
             {bareNameOf(Paths.pointeeOf(gimple_call_arg(Call, 0))), "", "0",
              "-1"});
  gsi_insert_before(
      &At, hookCall("gcc_directive", {text(Text)}, gimple_location(Call)),
      GSI_SAME_STMT);
}

/// GCC 12 drops a `declare` variable from an update, but not the bytes at its
/// address.
void keepDeclaredItems(const gomp_target &Directive) {
  if (gimple_omp_target_kind(&Directive) != GF_OMP_TARGET_KIND_OACC_UPDATE)
    return;
  for (tree Clause = gimple_omp_target_clauses(&Directive); Clause;
       Clause = OMP_CLAUSE_CHAIN(Clause))
    if (isMap(Clause, {GOMP_MAP_TO, GOMP_MAP_FROM, GOMP_MAP_FORCE_TO,
                       GOMP_MAP_FORCE_FROM}))
      if (tree &Object = OMP_CLAUSE_DECL(Clause);
          VAR_P(Object) && hasAttribute(Object, "omp declare target"))
        Object = build_simple_mem_ref(build_fold_addr_expr(Object));
}

/// GCC would copy a constant back, and crash.
void keepConstants(const gomp_target &Directive) {
  for (tree Clause = gimple_omp_target_clauses(&Directive); Clause;
       Clause = OMP_CLAUSE_CHAIN(Clause))
    if (isMap(Clause, {GOMP_MAP_TOFROM}) && VAR_P(OMP_CLAUSE_DECL(Clause)) &&
        TREE_READONLY(OMP_CLAUSE_DECL(Clause)) &&
        is_global_var(OMP_CLAUSE_DECL(Clause)))
      OMP_CLAUSE_SET_MAP_KIND(Clause, GOMP_MAP_TO);
}

void readIn(gimple_seq *Body, PathFinder &Paths, bool SeesOwnVariables) {
  forEachStatement(Body, [&](gimple_stmt_iterator &At) {
    gimple *Statement = gsi_stmt(At);
    Paths.note(Statement);
    auto *Directive = dyn_cast<gomp_target *>(Statement);
    if (!Directive) {
      announceRoutine(At, Paths);
      // Such a region would need a clause for each bound.
      const bool IsOutlined = is_a<gimple_statement_omp_taskreg *>(Statement);
      if (IsOutlined)
        readIn(gimple_omp_body_ptr(Statement), Paths, false);
      return !IsOutlined;
    }
    keepDeclaredItems(*Directive);
    keepConstants(*Directive);
    ReadDirectives[Directive] = factsOf(*Directive, Paths);
    for (tree Clause = gimple_omp_target_clauses(Directive); Clause;
         Clause = OMP_CLAUSE_CHAIN(Clause))
      if (isFortran() && SeesOwnVariables &&
          OMP_CLAUSE_CODE(Clause) == OMP_CLAUSE_MAP &&
          DECL_P(OMP_CLAUSE_DECL(Clause)) &&
          !DECL_HAS_VALUE_EXPR_P(OMP_CLAUSE_DECL(Clause)))
        announceBounds(At, OMP_CLAUSE_DECL(Clause));
    return !is_gimple_omp_offloaded(Directive);
  });
}

/// For each item that libgomp gets, its clause. The record of their addresses
/// has a field for each, with the name of its variable if the clause names a
/// whole one. Empty if the two lists do not agree.
std::vector<const ClauseFacts *> clausesOfItems(const gomp_target &Directive,
                                                const DirectiveFacts &Facts) {
  tree Arrays = gimple_omp_target_data_arg(&Directive);
  tree Field =
      Arrays ? TYPE_FIELDS(TREE_TYPE(TREE_VEC_ELT(Arrays, 0))) : nullptr;
  std::vector<const ClauseFacts *> Items;
  for (const ClauseFacts &Clause : Facts.Clauses) {
    tree Object = Clause.Object;
    // An array of variable size is reached through a pointer.
    if (DECL_P(Object) && DECL_SIZE(Object) &&
        TREE_CODE(DECL_SIZE(Object)) != INTEGER_CST)
      Object = TREE_OPERAND(DECL_VALUE_EXPR(Object), 0);
    tree Name = DECL_P(Object) ? DECL_NAME(Object) : nullptr;
    if (Field &&
        (DECL_NAME(Field) == Name || (!DECL_NAME(Field) && Clause.Attaches))) {
      Items.push_back(&Clause);
      Field = DECL_CHAIN(Field);
    }
  }
  return Field ? decltype(Items){} : Items;
}

std::string textOf(const gomp_target &Directive, const DirectiveFacts &Facts) {
  const std::string File = Facts.Where.file ? Facts.Where.file : "";
  tree Kernel = gimple_omp_target_child_fn(&Directive);
  std::string Text =
      record(gcc::DirectiveRecord,
             {File, nameOfFunction(current_function_decl),
              std::to_string(Facts.Where.line), Facts.IsSerial ? "1" : "0",
              Kernel ? nameOfDeclaration(Kernel) + " " + File : ""});
  const std::vector<const ClauseFacts *> Items =
      clausesOfItems(Directive, Facts);
  for (const ClauseFacts *Item : Items) {
    const auto Holder =
        std::ranges::find(Items, Item->Bias, &ClauseFacts::Object);
    const bool IsConstant = Item->Bias && TREE_CODE(Item->Bias) == INTEGER_CST;
    Text += record(
        gcc::ItemRecord,
        {Item->Name, Item->Traits,
         std::to_string(IsConstant ? TREE_INT_CST_LOW(Item->Bias) : 0),
         std::to_string(Holder == Items.end() ? -1 : Holder - Items.begin())});
  }
  return Text;
}

/// Calls Change(gimple_seq *) with the function's body.
void changeBody(function &Code, auto Change) {
  gimple_seq Body = gimple_body(Code.decl);
  Change(&Body);
  gimple_set_body(Code.decl, Body);
}

} // namespace

void readDirectives(function &Code) {
  ReadDirectives.clear();
  PathFinder Paths;
  changeBody(Code, [&](gimple_seq *Body) {
    readIn(Body, Paths, true);
    if (isFortran())
      announceSections(Body);
  });
}

void announceDirectives(function &Code) {
  changeBody(Code, [&](gimple_seq *Body) {
    forEachStatement(Body, [&](gimple_stmt_iterator &At) {
      gimple *Statement = gsi_stmt(At);
      auto *Directive = dyn_cast<gomp_target *>(Statement);
      if (tree Child = Directive ? gimple_omp_target_child_fn(Directive)
                       : is_a<gimple_statement_omp_taskreg *>(Statement)
                           ? gimple_omp_taskreg_child_fn(Statement)
                           : nullptr)
        noteOutlined(Child, Code.decl);
      if (const auto Found = ReadDirectives.find(Statement);
          Found != ReadDirectives.end())
        gsi_insert_before(&At,
                          hookCall("gcc_directive",
                                   {text(textOf(*Directive, Found->second))},
                                   gimple_location(Statement)),
                          GSI_SAME_STMT);
      return true;
    });
  });
}

} // namespace ompxray::plugin
