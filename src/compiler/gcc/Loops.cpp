#include "compiler/gcc/Loops.h"

#include "compiler/gcc/Emit.h"
#include "compiler/gcc/Updates.h"

namespace ompxray::plugin {
namespace {

using gcc::LoopLevel;

/// What lies around a statement.
struct Nest {
  /// The kind of the compute construct, or of none in a routine.
  std::optional<int> Region;
  /// Of the innermost loop that is marked.
  std::optional<LoopLevel> Level;
  /// The OpenMP parallel region that is nearer than any such loop.
  gimple *Parallel = nullptr;
  /// The variables that the compute construct maps.
  std::set<tree> Mapped;
  /// Those of which a kernels construct's threads would have copies.
  std::set<tree> Copied;
};

tree clausesOf(gimple *Construct) {
  if (is_a<gomp_for *>(Construct))
    return gimple_omp_for_clauses(Construct);
  return is_a<gimple_statement_omp_taskreg *>(Construct)
             ? gimple_omp_taskreg_clauses(Construct)
             : nullptr;
}

bool has(gimple *Construct, omp_clause_code Code) {
  return findClause(clausesOf(Construct), Code) != nullptr;
}

/// A program may count on one thread getting all of a chunk.
bool hasChunks(gomp_for *Loop) {
  tree Schedule = findClause(clausesOf(Loop), OMP_CLAUSE_SCHEDULE),
       OfTeams = findClause(clausesOf(Loop), OMP_CLAUSE_DIST_SCHEDULE);
  const auto IsLong = [](tree Chunk) { return Chunk && !integer_onep(Chunk); };
  return (Schedule && IsLong(OMP_CLAUSE_SCHEDULE_CHUNK_EXPR(Schedule))) ||
         (OfTeams && IsLong(OMP_CLAUSE_DIST_SCHEDULE_CHUNK_EXPR(OfTeams)));
}

bool hasSeveralThreads(gimple *Parallel) {
  tree Count = findClause(clausesOf(Parallel), OMP_CLAUSE_NUM_THREADS);
  return !has(Parallel, OMP_CLAUSE_IF) &&
         !(Count && integer_onep(OMP_CLAUSE_NUM_THREADS_EXPR(Count)));
}

/// Whether the program says that its iterations may run at once.
bool isShared(gomp_for *Loop, const Nest &Around) {
  switch (gimple_omp_for_kind(Loop)) {
  case GF_OMP_FOR_KIND_OACC_LOOP:
    return !has(Loop, OMP_CLAUSE_SEQ) && !has(Loop, OMP_CLAUSE_AUTO) &&
           Around.Region != GF_OMP_TARGET_KIND_OACC_SERIAL &&
           (Around.Region != GF_OMP_TARGET_KIND_OACC_KERNELS ||
            has(Loop, OMP_CLAUSE_INDEPENDENT));
  case GF_OMP_FOR_KIND_DISTRIBUTE:
    return true;
  case GF_OMP_FOR_KIND_FOR:
    return Around.Parallel && hasSeveralThreads(Around.Parallel);
  default:
    return false;
  }
}

bool holdsSharedLoop(gimple *Construct, Nest Around) {
  bool Holds = false;
  forEachStatement(gimple_omp_body_ptr(Construct),
                   [&](gimple_stmt_iterator &At) {
                     if (is_a<gomp_parallel *>(gsi_stmt(At)))
                       Around.Parallel = gsi_stmt(At);
                     auto *Loop = dyn_cast<gomp_for *>(gsi_stmt(At));
                     Holds |= Loop && isShared(Loop, Around);
                     return true;
                   });
  return Holds;
}

/// The constructs that one combined directive has become, outermost first.
std::vector<gimple *> partsOf(gomp_for *Loop) {
  std::vector<gimple *> Parts{Loop};
  bool GoesOn = gimple_omp_for_combined_p(Loop);
  forEachStatement(gimple_omp_body_ptr(Loop), [&](gimple_stmt_iterator &At) {
    auto *Inner = dyn_cast<gomp_for *>(gsi_stmt(At));
    if (GoesOn && (Inner || is_a<gomp_parallel *>(gsi_stmt(At))))
      Parts.push_back(gsi_stmt(At));
    GoesOn &= !Inner || gimple_omp_for_combined_p(Inner);
    return GoesOn;
  });
  return Parts;
}

std::optional<LoopLevel> levelOf(std::span<gimple *const> Parts,
                                 const Nest &Around) {
  auto *Loop = as_a<gomp_for *>(Parts.front());
  if (!isShared(Loop, Around) || std::ranges::any_of(Parts, [](gimple *Part) {
        return is_a<gomp_for *>(Part) && (hasChunks(as_a<gomp_for *>(Part)) ||
                                          has(Part, OMP_CLAUSE_ORDERED));
      }))
    return std::nullopt;
  if (gimple_omp_for_kind(Loop) == GF_OMP_FOR_KIND_DISTRIBUTE)
    return Parts.size() > 1 && is_a<gomp_parallel *>(Parts[1]) &&
                   hasSeveralThreads(Parts[1])
               ? LoopLevel::TeamsAndThreads
               : LoopLevel::Teams;
  if (gimple_omp_for_kind(Loop) == GF_OMP_FOR_KIND_FOR ||
      Around.Level == LoopLevel::Teams)
    return LoopLevel::Threads;
  const bool IsInnermost = !holdsSharedLoop(Loop, Around);
  if (Around.Level)
    return IsInnermost ? std::optional(LoopLevel::Lanes) : std::nullopt;
  // The loops of a kernels construct are kernels of their own, so each ends in
  // a barrier.
  const bool NamesThreads =
                 has(Loop, OMP_CLAUSE_WORKER) || has(Loop, OMP_CLAUSE_VECTOR),
             NamesGang = has(Loop, OMP_CLAUSE_GANG);
  if (Around.Region == GF_OMP_TARGET_KIND_OACC_KERNELS ||
      (!NamesGang && (NamesThreads || !Around.Region)))
    return LoopLevel::Threads;
  return IsInnermost && NamesGang == NamesThreads ? LoopLevel::TeamsAndThreads
                                                  : LoopLevel::Teams;
}

void addPrivate(gimple *Construct, std::set<tree> &Into) {
  for (tree Clause = clausesOf(Construct); Clause;
       Clause = OMP_CLAUSE_CHAIN(Clause))
    if (const omp_clause_code Code = OMP_CLAUSE_CODE(Clause);
        Code == OMP_CLAUSE_PRIVATE || Code == OMP_CLAUSE_FIRSTPRIVATE ||
        Code == OMP_CLAUSE_LASTPRIVATE || Code == OMP_CLAUSE_REDUCTION ||
        Code == OMP_CLAUSE_LINEAR)
      Into.insert(OMP_CLAUSE_DECL(Clause));
  if (auto *Scope = dyn_cast<gbind *>(Construct))
    for (tree Own = gimple_bind_vars(Scope); Own; Own = DECL_CHAIN(Own))
      Into.insert(Own);
}

/// The threads of a loop share the kernel's scalars, which are in no memory
/// that is checked. OpenACC's compilers give each thread its own, so there only
/// one counts whose value an iteration takes from another.
void markSharedScalars(std::span<gimple *const> Parts, const Nest &Around) {
  std::set<tree> Own = Around.Mapped, Read;
  for (gimple *Part : Parts)
    addPrivate(Part, Own);
  const auto AddDeclared = [&Own](gimple_stmt_iterator &At) {
    addPrivate(gsi_stmt(At), Own);
    return true;
  };
  if (Around.Parallel)
    addPrivate(Around.Parallel, Own);
  forEachStatement(
      gimple_omp_body_ptr(Around.Parallel ? Around.Parallel : Parts.front()),
      AddDeclared);
  const bool IsOpenAcc = is_gimple_omp_oacc(Parts.front());
  ScalarUpdates Updates;
  forEachStatement(
      gimple_omp_body_ptr(Parts.back()), [&](gimple_stmt_iterator &At) {
        gimple *Statement = gsi_stmt(At);
        tree Target = is_gimple_assign(Statement) || is_gimple_call(Statement)
                          ? gimple_get_lhs(Statement)
                          : nullptr;
        for (unsigned Index = Target ? 1 : 0;
             gimple_has_ops(Statement) && Index < gimple_num_ops(Statement);
             ++Index)
          Read.insert(gimple_op(Statement, Index));
        const auto Operator = Updates.take(Statement);
        if (!Target || !DECL_P(Target) || DECL_ARTIFICIAL(Target) ||
            is_global_var(Target) || !isNumber(TREE_TYPE(Target)) ||
            gimple_clobber_p(Statement))
          return true;
        if (IsOpenAcc && !Read.contains(Target))
          Own.insert(Target);
        const bool IsConstant = gimple_assign_single_p(Statement) &&
                                CONSTANT_CLASS_P(gimple_assign_rhs1(Statement));
        if (!Own.contains(Target))
          gsi_insert_before(
              &At,
              hookCall("gcc_scalar",
                       {accessSite(
                            Statement,
                            {.Size = layout::WordSize,
                             .RaceFlags =
                                 layout::RaceWrites | layout::RaceFixedAddress |
                                 (Operator ? layout::RaceUpdates : 0U) |
                                 (IsConstant ? layout::RaceStoresConstant |
                                                   layout::RaceHasValue
                                             : 0U),
                             .Operator = Operator.value_or(""),
                             .Variable = nameOfDeclaration(Target)}),
                        word(IsConstant ? iterative_hash_expr(
                                              gimple_assign_rhs1(Statement), 0)
                                        : 0)},
                       gimple_location(Statement)),
              GSI_SAME_STMT);
        return true;
      });
}

void markStep(gimple_stmt_iterator &At, layout::RaceStep Step,
              bool IsAfter = false) {
  (IsAfter ? gsi_insert_after : gsi_insert_before)(
      &At,
      hookCall("gcc_step", {word(static_cast<std::uint64_t>(Step)), word(0)},
               gimple_location(gsi_stmt(At))),
      GSI_SAME_STMT);
}

/// In a kernels construct, GCC drops each reduction clause and updates the
/// original, which one thread may. Those accesses are no race.
void excuseOriginals(gimple_stmt_iterator &At, const std::set<tree> &Copied) {
  gimple *Statement = gsi_stmt(At);
  for (unsigned Index = 0;
       is_gimple_assign(Statement) && Index < gimple_num_ops(Statement);
       ++Index) {
    tree Object = get_base_address(gimple_op(Statement, Index));
    if (Object && TREE_CODE(Object) == MEM_REF)
      Object = TREE_OPERAND(Object, 0);
    if (Copied.contains(Object)) {
      markStep(At, layout::RaceStep::ReduceBegin);
      return markStep(At, layout::RaceStep::ReduceEnd, true);
    }
  }
}

/// The scalars that an iteration assigns before it reads them. Other compilers
/// make them private, also in a kernels construct.
void addTemporaries(gomp_for *Loop, std::set<tree> &Into) {
  std::set<tree> Read;
  forEachStatement(gimple_omp_body_ptr(Loop), [&](gimple_stmt_iterator &At) {
    gimple *Statement = gsi_stmt(At);
    tree Target =
        is_gimple_assign(Statement) ? gimple_assign_lhs(Statement) : nullptr;
    for (unsigned Index = Target ? 1 : 0;
         gimple_has_ops(Statement) && Index < gimple_num_ops(Statement);
         ++Index)
      Read.insert(gimple_op(Statement, Index));
    if (Target && DECL_P(Target) && !DECL_ARTIFICIAL(Target) &&
        isNumber(TREE_TYPE(Target)) && !Read.contains(Target))
      Into.insert(Target);
    return true;
  });
}

void markLoop(gimple_stmt_iterator &At, std::span<gimple *const> Parts,
              LoopLevel Level) {
  const location_t Where = gimple_location(gsi_stmt(At));
  gimple_seq *Body = gimple_omp_body_ptr(Parts.back());
  gimple_stmt_iterator First = gsi_start(*Body);
  gsi_insert_before(&First, hookCall("gcc_iteration", {}, Where),
                    GSI_SAME_STMT);
  // What the loop does with its results is no part of its last iteration.
  if (std::ranges::any_of(Parts, [](gimple *Part) {
        return has(Part, OMP_CLAUSE_REDUCTION) ||
               has(Part, OMP_CLAUSE_LASTPRIVATE);
      }))
    gimple_seq_add_stmt(Body, hookCall("gcc_iteration_end", {}, Where));
  gsi_insert_before(
      &At,
      hookCall("gcc_loop", {word(static_cast<std::uint64_t>(Level))}, Where),
      GSI_SAME_STMT);
  gsi_insert_after(&At, hookCall("gcc_loop_end", {}, Where), GSI_SAME_STMT);
}

/// Later, the program's own questions cannot be told from a loop's.
void markQuestion(gimple_stmt_iterator &At) {
  tree Callee =
      is_gimple_call(gsi_stmt(At)) ? gimple_call_fndecl(gsi_stmt(At)) : nullptr;
  const std::string Name = Callee ? nameOfDeclaration(Callee) : "";
  const bool AsksBoth = Name.ends_with("goacc_parlevel_id");
  if (AsksBoth || Name.ends_with("omp_get_thread_num") ||
      Name.ends_with("omp_get_num_threads"))
    markStep(At, layout::RaceStep::ThreadQuery);
  if (AsksBoth || Name.ends_with("omp_get_team_num") ||
      Name.ends_with("omp_get_num_teams"))
    markStep(At, layout::RaceStep::TeamQuery);
}

void markIn(gimple_seq *Body, const Nest &Around, bool MayBeKernel) {
  forEachStatement(Body, [&](gimple_stmt_iterator &At) {
    gimple *Statement = gsi_stmt(At);
    Nest Inner = Around;
    if (auto *Region = dyn_cast<gomp_target *>(Statement);
        Region && is_gimple_omp_offloaded(Region)) {
      Inner = {.Region = gimple_omp_target_kind(Region)};
      for (tree Clause = gimple_omp_target_clauses(Region); Clause;
           Clause = OMP_CLAUSE_CHAIN(Clause))
        if (OMP_CLAUSE_CODE(Clause) == OMP_CLAUSE_MAP)
          Inner.Mapped.insert(OMP_CLAUSE_DECL(Clause));
      markIn(gimple_omp_body_ptr(Region), Inner, true);
    } else if (MayBeKernel && is_a<gomp_parallel *>(Statement)) {
      Inner.Parallel = Statement;
      markIn(gimple_omp_body_ptr(Statement), Inner, true);
    } else if (auto *Loop = dyn_cast<gomp_for *>(Statement);
               Loop && MayBeKernel) {
      const std::vector<gimple *> Parts = partsOf(Loop);
      const auto Level = levelOf(Parts, Around);
      if (Level == LoopLevel::Threads
              ? !is_gimple_omp_oacc(Loop) || Around.Level
              : Level == LoopLevel::TeamsAndThreads &&
                    !is_gimple_omp_oacc(Loop))
        markSharedScalars(Parts, Around);
      Inner.Level = Level ? Level : Around.Level;
      Inner.Parallel = nullptr;
      if (Level && Around.Region == GF_OMP_TARGET_KIND_OACC_KERNELS)
        addTemporaries(Loop, Inner.Copied);
      for (tree Clause = clausesOf(Loop); Clause;
           Clause = OMP_CLAUSE_CHAIN(Clause))
        if (Around.Region == GF_OMP_TARGET_KIND_OACC_KERNELS &&
            OMP_CLAUSE_CODE(Clause) == OMP_CLAUSE_REDUCTION)
          Inner.Copied.insert(OMP_CLAUSE_DECL(Clause));
      markIn(gimple_omp_body_ptr(Parts.back()), Inner, true);
      if (Level)
        markLoop(At, Parts, *Level);
    } else {
      if (MayBeKernel)
        markQuestion(At);
      excuseOriginals(At, Around.Copied);
      return true;
    }
    return false;
  });
}

} // namespace

bool sharesLoops(gomp_target &Directive) {
  return gimple_omp_target_kind(&Directive) ==
             GF_OMP_TARGET_KIND_OACC_KERNELS ||
         holdsSharedLoop(&Directive,
                         {.Region = gimple_omp_target_kind(&Directive)});
}

void markLoops(function &Code) {
  gimple_seq Body = gimple_body(Code.decl);
  markIn(&Body, {}, hasAttribute(Code.decl, "omp declare target"));
  gimple_set_body(Code.decl, Body);
}

} // namespace ompxray::plugin
