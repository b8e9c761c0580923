// Reads directives back from the calls that a front end has made of them.
#pragma once

#include "DirectiveMarks.h"

#include <llvm/IR/Instructions.h>

namespace ompxray::pass {

/// Empty for any other instruction, and for an indirect call.
llvm::StringRef calleeNameOf(const llvm::Value &Step);

/// The function that a call starts teams, or threads, in; else null.
llvm::Function *teamsBodyOf(const llvm::Value &Step);
llvm::Function *parallelBodyOf(const llvm::Value &Step);

bool hasMark(const llvm::Module &Unit, DirectiveMark Kind,
             llvm::StringRef Subject);
/// Call's first argument is an ident_t.
bool hasMark(const llvm::CallBase &Call, DirectiveMark Kind);
void removeDirectiveMarks(llvm::Module &Unit);

struct DirectivePlace {
  llvm::StringRef File;
  unsigned Line = 0, Column = 0;
};
/// What the ident_t of a call of the runtime says.
std::optional<DirectivePlace> placeIn(const llvm::CallBase &Call);
/// Gives Call an ident_t of its own, with these layout::Hint bits added.
void addHints(llvm::CallBase &Call, uint32_t Hints);

/// clang loads the lower bound that the runtime has set into its counter.
/// Guess: the counter's name contains ".iv". With another name, the loop keeps
/// the CPU's schedule, its iterations are not told apart, and the summary lists
/// a skip.
llvm::AllocaInst *counterSetFrom(llvm::Value &LowerBound);
llvm::SmallVector<llvm::StoreInst *> storesTo(llvm::Value &Variable);

/// A loop that clang has begun with __kmpc_for_static_init, before
/// optimization.
struct StaticLoop {
  /// Empty for any other instruction, and if the counter is not found.
  static std::optional<StaticLoop> at(llvm::Instruction &Step);

  bool distributes() const;
  /// The distribute half of `distribute parallel for`.
  bool isCombined() const;
  bool isSections() const;
  bool hasChunk() const;
  /// Whether it has its schedule, or dist_schedule, clause.
  bool hasSchedule() const;

  llvm::Value *lower() const { return Init.getArgOperand(4); }
  llvm::Value *upper() const { return Init.getArgOperand(5); }
  llvm::Value *stride() const { return Init.getArgOperand(6); }
  llvm::Value *chunk() const { return Init.getArgOperand(8); }

  llvm::CallBase &Init;
  llvm::AllocaInst &Counter;
  /// libomp's sched_type, without its modifiers.
  unsigned Kind;
};

/// The slot in which an outlined function keeps a scalar that it has got by
/// value, before optimization; or null.
llvm::AllocaInst *slotOf(llvm::Argument &Parameter);

/// Whether a query's result goes anywhere but to the runtime, or to Harmless.
bool isUsedByProgram(const llvm::Value &Result, llvm::StringRef Harmless = "");

} // namespace ompxray::pass
