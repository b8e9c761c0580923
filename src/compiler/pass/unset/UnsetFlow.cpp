#include "compiler/pass/unset/UnsetFlow.h"

#include "Layout.h"
#include "compiler/pass/common/Accesses.h"
#include "compiler/pass/common/Preparation.h"
#include "compiler/pass/common/Sources.h"
#include "compiler/pass/unset/UnsetCalls.h"
#include "compiler/pass/unset/UnsetChoices.h"
#include "compiler/pass/unset/UnsetMarks.h"
#include "compiler/pass/unset/UnsetUses.h"
#include "compiler/pass/unset/UnsetVariables.h"

#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/IR/IntrinsicInst.h>

using namespace llvm;

namespace ompxray::pass {
namespace {

using Memory = UnsetRuntime::Memory;

bool isProgramsStep(const Instruction &Step) {
  return !Step.hasMetadata(LLVMContext::MD_nosanitize);
}

/// Code after such a call would make a recursion grow the stack.
bool isInTailPosition(const CallBase &Call) {
  return Call.isMustTailCall() ||
         (Call.isTailCall() && isa<ReturnInst>(Call.getNextNode()));
}

/// Other than by OpenMP's runtime.
bool isCalledThroughPointer(const Function &Code) {
  return any_of(Code.uses(), [](const Use &OfCode) {
    const auto *Call = dyn_cast<CallBase>(OfCode.getUser());
    const Function *Callee = Call ? Call->getCalledFunction() : nullptr;
    return !Callee || (!Call->isCallee(&OfCode) && isOutsideRuntime(*Callee));
  });
}

class UnsetFlow {
public:
  UnsetFlow(Function &Code, UnsetRuntime &Runtime, UnsetArguments &Arguments,
            const TargetLibraryInfo &Library)
      : Code(Code), Layout(Code.getDataLayout()), Runtime(Runtime),
        Arguments(Arguments), Library(Library), Values(Code),
        Variables(Code, Values, Runtime.hasQuietVersions()) {}

  std::vector<LoadInst *> run(ArrayRef<Instruction *> Steps,
                              const LoadTokens &Loads);

private:
  /// Adds code for the 8 bytes from Offset on, or for the Size that are left.
  using PieceVisitor =
      function_ref<Value *(IRBuilder<> &At, uint64_t Offset, uint64_t Size)>;

  Memory memoryAt(Value *Pointer) const {
    return Variables.isPrivate(Pointer) ? Memory::Ignored
                                        : Runtime.memoryAt(Pointer);
  }
  bool isNumberOrStruct(Type *Of) const {
    return !Of->isPointerTy() && canBeUnset(Of, Layout);
  }
  bool takesTokens(const Function *Callee) const;
  Value *isActive(Instruction *Before);
  Value *pieceOfBits(IRBuilder<> &At, Value *Any, uint64_t Offset);
  SmallVector<Value *> forEachPiece(IRBuilder<> &At, Type *Of,
                                    PieceVisitor Visit);

  void addSourceIf(Value *Condition, Instruction *Before, Value &Source,
                   PieceVisitor Fetch, bool IsNumber = false);
  void takeStruct(Instruction &First, Argument &Parameter);
  void addParameters();
  void addLoad(LoadInst &Load, Instruction *Token);
  void addResult(CallBase &Call);

  void use(Instruction &By, Value *Used);
  void pass(IRBuilder<> &At, Instruction &By, const Function *Callee,
            std::optional<unsigned> Parameter, Value *Given);
  void forget(Instruction &Before, Value *Pointer, Value *Size);
  void followStore(StoreInst &Store);
  void followUpdate(AtomicRMWInst &Update);
  void followCopy(CallBase &Copy);
  void followBulk(CallBase &Call);
  void followMark(CallBase &Call, Mark Kind);
  void passStruct(CallBase &Call, Function *Callee, unsigned Index);
  void followCall(CallBase &Call);
  void followReturn(ReturnInst &Return);
  void follow(Instruction &Step);

  Function &Code;
  const DataLayout &Layout;
  UnsetRuntime &Runtime;
  UnsetArguments &Arguments;
  const TargetLibraryInfo &Library;
  UnsetValues Values;
  UnsetVariables Variables;
  std::vector<UnsetUse> Uses;
  /// Memory of the frame that other code may have marked, with its size.
  MapVector<Value *, uint64_t> Visible;
  /// The last answer of the runtime, while nothing can have changed it.
  Value *Active = nullptr;
};

/// A function that is only declared may turn out not to be rebuilt.
bool UnsetFlow::takesTokens(const Function *Callee) const {
  LibFunc Which{};
  return Callee &&
         (Callee->isDeclaration()
              ? isOutsideRuntime(*Callee) && !Library.getLibFunc(*Callee, Which)
              : isProgramsOwn(*Callee));
}

Value *UnsetFlow::isActive(Instruction *Before) {
  IRBuilder<> At(Before);
  return Active = Active ? Active : Runtime.isActive(At);
}

Value *UnsetFlow::pieceOfBits(IRBuilder<> &At, Value *Any, uint64_t Offset) {
  return At.CreateZExtOrTrunc(At.CreateLShr(Values.bitsAt(At, Any), 8 * Offset),
                              At.getInt64Ty());
}

SmallVector<Value *> UnsetFlow::forEachPiece(IRBuilder<> &At, Type *Of,
                                             PieceVisitor Visit) {
  SmallVector<Value *> Results;
  const uint64_t Size = Layout.getTypeStoreSize(Of);
  for (uint64_t Done = 0; Done < Size; Done += layout::BytesInToken)
    Results.push_back(
        Visit(At, Done, std::min<uint64_t>(Size - Done, layout::BytesInToken)));
  return Results;
}

void UnsetFlow::addSourceIf(Value *Condition, Instruction *Before,
                            Value &Source, PieceVisitor Fetch, bool IsNumber) {
  BasicBlock *Usual = Before->getParent();
  IRBuilder<> At(rarely(Condition, Before));
  SmallVector<Value *> Tokens = forEachPiece(At, Source.getType(), Fetch);
  BasicBlock *Rare = At.GetInsertBlock();
  At.SetInsertPoint(Before);
  for (Value *&Token : Tokens) {
    PHINode *Joined = At.CreatePHI(At.getInt64Ty(), 2);
    Joined->addIncoming(Token, Rare);
    Joined->addIncoming(At.getInt64(0), Usual);
    Token = Joined;
  }
  Values.addSource(Source, Tokens, At, IsNumber);
}

// A struct in memory is passed as a token whose origin is the caller's copy.
void UnsetFlow::takeStruct(Instruction &First, Argument &Parameter) {
  IRBuilder<> At(rarely(isActive(&First), &First));
  Value *Token =
      Runtime.call(At, First, "take", At.getInt64Ty(),
                   At.getInt64(keyOf(&Code, Parameter.getArgNo(), 0)));
  At.SetInsertPoint(rarely(At.CreateIsNotNull(Token), &*At.GetInsertPoint()));
  Constant *Null = ConstantPointerNull::get(At.getPtrTy());
  Runtime.call(
      At, First, "copy", At.getInt64Ty(),
      {&Parameter, Null,
       At.CreateIntToPtr(At.CreateAnd(Token, layout::originIn(~uint64_t{0})),
                         At.getPtrTy()),
       Null, At.getInt64(0),
       At.getInt64(Layout.getTypeAllocSize(Parameter.getParamByValType()))});
}

void UnsetFlow::addParameters() {
  const bool HasUnseenCallers =
      Code.getName() != kernelNameOf(Code) &&
      (!Code.hasLocalLinkage() || isCalledThroughPointer(Code) ||
       any_of(Code.users(), [this](const User *By) {
         const auto *Call = dyn_cast<CallBase>(By);
         return Call && !Arguments.Seen.contains(Call->getFunction());
       }));
  Instruction *First = &*Code.front().getFirstNonPHIOrDbgOrAlloca();
  for (Argument &Parameter : Code.args()) {
    if (!HasUnseenCallers && !Arguments.Passed.contains(&Parameter))
      continue;
    if (Parameter.hasByValAttr())
      takeStruct(*First, Parameter);
    else if (isNumberOrStruct(Parameter.getType()))
      addSourceIf(
          isActive(First), First, Parameter,
          [&](IRBuilder<> &At, uint64_t Offset, uint64_t) {
            return Runtime.call(
                At, *First, "take", At.getInt64Ty(),
                At.getInt64(keyOf(&Code, Parameter.getArgNo(), Offset)));
          },
          Parameter.hasAttribute(Attribute::NoUndef) &&
              !Parameter.getType()->isVectorTy());
  }
}

void UnsetFlow::addLoad(LoadInst &Load, Instruction *Token) {
  const auto Fetch = [&](IRBuilder<> &At, uint64_t Offset, uint64_t Size) {
    return Runtime.call(
        At, Load, "load", At.getInt64Ty(),
        {At.CreatePtrAdd(Load.getPointerOperand(), At.getInt64(Offset)),
         At.getInt64(Size)});
  };
  Instruction *After = (Token ? Token : &Load)->getNextNode();
  IRBuilder<> At(After);
  if (Token && Layout.getTypeStoreSize(Load.getType()) <= layout::BytesInToken)
    Values.addSource(Load, Token, At);
  else if (Token)
    addSourceIf(At.CreateIsNotNull(Token), After, Load, Fetch);
  else if (!isProgramsStep(Load) || !isNumberOrStruct(Load.getType()) ||
           memoryAt(Load.getPointerOperand()) != Memory::Unchecked)
    return;
  else if (Runtime.avoidsBranches())
    Values.addSource(Load, forEachPiece(At, Load.getType(), Fetch), At);
  else
    addSourceIf(isActive(After), After, Load, Fetch);
}

void UnsetFlow::addResult(CallBase &Call) {
  if (markOf(Call) == Mark::Unset || markOf(Call) == Mark::NeverSet) {
    IRBuilder<> At(&Call);
    Value *Token =
        At.CreateOr(At.CreatePtrToInt(Call.getArgOperand(0), At.getInt64Ty()),
                    layout::unsetToken(
                        0xff, layout::originOfLoad(layout::VariableAsLoad, 0)));
    return Values.addSource(Call, Token, At, true);
  }
  const Function *Callee = Call.getCalledFunction();
  if (Call.use_empty() || !isNumberOrStruct(Call.getType()) ||
      !(Call.isIndirectCall() || takesTokens(Callee)) ||
      Values.isComputation(Call) || isInTailPosition(Call))
    return;
  const auto Take = [&](IRBuilder<> &At, uint64_t Offset, uint64_t) {
    return Runtime.call(At, Call, "take", At.getInt64Ty(),
                        At.getInt64(keyOf(Callee, std::nullopt, Offset)));
  };
  // Any function's result may have been left under the key for a pointer.
  if (!Callee) {
    IRBuilder<> At(rarely(isActive(&Call), &Call));
    forEachPiece(At, Call.getType(), Take);
  }
  Instruction *After = afterReturnOf(Call);
  Active = nullptr;
  addSourceIf(isActive(After), After, Call, Take);
}

void UnsetFlow::use(Instruction &By, Value *Used) {
  if (Values.mayBeUnset(Used) && isProgramsStep(By))
    Uses.push_back(
        {&By, Values.originOf(Used),
         Values.hasExactOrigin(Used) ? nullptr : Values.bitsOf(Used)});
}

void UnsetFlow::pass(IRBuilder<> &At, Instruction &By, const Function *Callee,
                     std::optional<unsigned> Parameter, Value *Given) {
  forEachPiece(At, Given->getType(),
               [&](IRBuilder<> &, uint64_t Offset, uint64_t) {
                 return Runtime.call(
                     At, By, "pass", At.getVoidTy(),
                     {At.getInt64(keyOf(Callee, Parameter, Offset)),
                      Values.originOf(Given), pieceOfBits(At, Given, Offset)});
               });
}

void UnsetFlow::forget(Instruction &Before, Value *Pointer, Value *Size) {
  IRBuilder<> At(Runtime.avoidsBranches() ? &Before
                                          : rarely(isActive(&Before), &Before));
  Runtime.call(At, Before, "forget", At.getVoidTy(),
               {Pointer, At.CreateZExt(Size, At.getInt64Ty())});
}

void UnsetFlow::followStore(StoreInst &Store) {
  Value *Pointer = Store.getPointerOperand(), *Stored = Store.getValueOperand();
  if (Runtime.isUse(Store))
    use(Store, Stored);
  if (Variables.isPrivate(Pointer))
    return Variables.mirror(Store, Pointer);
  const Memory Kind = memoryAt(Pointer);
  if (Kind == Memory::Ignored ||
      (Kind == Memory::Unchecked &&
       !(isProgramsStep(Store) && isNumberOrStruct(Stored->getType()))))
    return;
  IRBuilder<> At(Store.getNextNode());
  if (Kind == Memory::Unchecked)
    forget(Store, Pointer,
           At.getInt64(Layout.getTypeStoreSize(Stored->getType())));
  if (!Values.mayBeUnset(Stored) || Runtime.isUse(Store))
    return;
  if (Kind == Memory::Checked && Values.mayHaveSetBytes(Stored))
    Runtime.notePartlyUnsetStore();
  Value *Origin = Values.originOf(Stored);
  Instruction *After = Store.getNextNode();
  At.SetInsertPoint(After);
  if (!Runtime.avoidsBranches())
    At.SetInsertPoint(rarely(At.CreateIsNotNull(Origin), After));
  forEachPiece(At, Stored->getType(),
               [&](IRBuilder<> &, uint64_t Offset, uint64_t Size) {
                 return Runtime.call(
                     At, Store, "store", At.getVoidTy(),
                     {At.CreatePtrAdd(Pointer, At.getInt64(Offset)),
                      At.getInt64(Size), Origin,
                      pieceOfBits(At, Stored, Offset),
                      At.getInt32(Values.mayBeComputed(Stored))});
               });
}

void UnsetFlow::followUpdate(AtomicRMWInst &Update) {
  Value *Pointer = Update.getPointerOperand(), *Given = Update.getValOperand();
  use(Update, Pointer);
  if (!Values.mayBeUnset(Given) || !isProgramsStep(Update))
    return;
  Value *Token = Values.tokenOf(Given);
  Instruction *After = Update.getNextNode();
  IRBuilder<> At(After);
  At.SetInsertPoint(rarely(At.CreateIsNotNull(Token), After));
  Runtime.call(
      At, Update, "update", At.getVoidTy(),
      {Pointer, At.getInt64(Layout.getTypeStoreSize(Given->getType())), Token});
}

void UnsetFlow::followCopy(CallBase &Copy) {
  Value *Into = Copy.getArgOperand(0), *From = Copy.getArgOperand(1);
  Instruction *After = afterReturnOf(Copy);
  IRBuilder<> At(After);
  Value *Size = At.CreateZExt(Copy.getArgOperand(2), At.getInt64Ty());
  const auto BitsAt = [&](Value *Pointer) {
    return Variables.isPrivate(Pointer) ? Variables.bitsAt(At, Pointer)
                                        : nullptr;
  };
  Value *IntoBits = BitsAt(Into), *FromBits = BitsAt(From),
        *Origin = FromBits ? Variables.originAt(At, From) : At.getInt64(0);
  if (IntoBits && FromBits) {
    At.CreateMemMove(IntoBits, Align(), FromBits, Align(), Size)
        ->setNoSanitizeMetadata();
    return Variables.addOrigin(At, Into, Origin);
  }
  if (IntoBits)
    At.CreateMemSet(IntoBits, At.getInt8(0), Size, Align())
        ->setNoSanitizeMetadata();
  if ((!IntoBits && memoryAt(Into) == Memory::Ignored) ||
      (!FromBits && memoryAt(From) == Memory::Ignored) ||
      (!isProgramsStep(Copy) && !IntoBits))
    return;
  if (FromBits)
    At.SetInsertPoint(rarely(At.CreateIsNotNull(Origin), After));
  else if (memoryAt(From) == Memory::Unchecked)
    At.SetInsertPoint(rarely(Runtime.isActive(At), After));
  Constant *Null = ConstantPointerNull::get(At.getPtrTy());
  Origin = Runtime.call(At, Copy, "copy", At.getInt64Ty(),
                        {IntoBits ? Null : Into, IntoBits ? IntoBits : Null,
                         FromBits ? Null : From, FromBits ? FromBits : Null,
                         Origin, Size});
  if (IntoBits)
    Variables.addOrigin(At, Into, Origin);
}

void UnsetFlow::followBulk(CallBase &Call) {
  Value *Into = Call.getArgOperand(0), *Source = Call.getArgOperand(1),
        *Size = Call.getArgOperand(2);
  use(Call, Into);
  use(Call, Size);
  if (memoryAt(Into) == Memory::Unchecked)
    forget(Call, Into, Size);
  if (!isa<MemSetInst>(Call)) {
    use(Call, Source);
    followCopy(Call);
  } else if (Variables.isPrivate(Into)) {
    Variables.mirror(Call, Into);
  } else if (!markOf(*Source)) {
    use(Call, Source);
  } else if (memoryAt(Into) == Memory::Unchecked) {
    IRBuilder<> At(Call.getNextNode());
    Runtime.call(At, Call, "store", At.getVoidTy(),
                 {Into, At.CreateZExt(Size, At.getInt64Ty()),
                  Values.originOf(Source), At.getInt64(~uint64_t{0}),
                  At.getInt32(0)});
  }
}

void UnsetFlow::followMark(CallBase &Call, Mark Kind) {
  Value *Operand = Call.getArgOperand(0);
  IRBuilder<> At(&Call);
  if (Kind == Mark::Use) {
    use(Call, Operand);
  } else if (Kind == Mark::IsSet) {
    Call.replaceAllUsesWith(At.CreateIsNull(Values.tokenOf(Operand)));
  } else if (Kind == Mark::UseMemory) {
    At.SetInsertPoint(rarely(isActive(&Call), &Call));
    Runtime.call(At, Call, "use", At.getVoidTy(),
                 Runtime.call(At, Call, "load", At.getInt64Ty(),
                              {Operand, Call.getArgOperand(1)}));
  }
}

void UnsetFlow::passStruct(CallBase &Call, Function *Callee, unsigned Index) {
  Value *Struct = Call.getArgOperand(Index);
  const Memory Kind = memoryAt(Struct);
  if (Kind == Memory::Ignored)
    return;
  IRBuilder<> At(Kind == Memory::Checked ? &Call
                                         : rarely(isActive(&Call), &Call));
  Value *Token = Runtime.call(At, Call, "load", At.getInt64Ty(),
                              {Struct, At.getInt64(Layout.getTypeAllocSize(
                                           Call.getParamByValType(Index)))});
  At.SetInsertPoint(rarely(At.CreateIsNotNull(Token), &*At.GetInsertPoint()));
  if (!Callee || Callee->isDeclaration())
    At.SetInsertPoint(rarely(Runtime.isRebuilt(At, *Call.getCalledOperand()),
                             &*At.GetInsertPoint()));
  Runtime.call(At, Call, "pass", At.getVoidTy(),
               {At.getInt64(keyOf(Callee, Index, 0)),
                At.CreatePtrToInt(At.CreatePointerBitCastOrAddrSpaceCast(
                                      Struct, At.getPtrTy()),
                                  At.getInt64Ty()),
                At.getInt64(1)});
}

void UnsetFlow::followCall(CallBase &Call) {
  const auto [Callee, IsRegion, Given] = handoverOf(Call);
  use(Call, Call.getCalledOperand());
  const FunctionType *Signature =
      Callee ? Callee->getFunctionType() : Call.getFunctionType();
  const bool TakesTokens = Callee ? takesTokens(Callee) : Call.isIndirectCall();
  for (const auto &[Index, Argument] : Given) {
    const bool IsParameter = TakesTokens && Index < Signature->getNumParams(),
               CanPass = IsParameter &&
                         isNumberOrStruct(Signature->getParamType(Index)),
               IsStruct =
                   IsParameter && !IsRegion && Call.isByValArgument(Index);
    // Without noundef, the argument may be a struct with padding.
    const bool IsNumber =
        !IsRegion &&
        (isa<IntrinsicInst>(Call) || isFromFlang(*Code.getParent()) ||
         Call.paramHasAttr(Index, Attribute::NoUndef));
    if (!CanPass && IsNumber)
      use(Call, Argument);
    if (!IsStruct && !(CanPass && Values.mayBeUnset(Argument)))
      continue;
    if (Callee)
      Arguments.Passed.insert(Callee->getArg(Index));
    if (IsStruct) {
      passStruct(Call, Callee, Index);
      continue;
    }
    IRBuilder<> At(&Call);
    Value *Token = Values.tokenOf(Argument),
          *IsUnset = At.CreateIsNotNull(Token);
    // The threads of a region leave the token in place for one another.
    At.SetInsertPoint(rarely(
        IsRegion ? At.CreateOr(IsUnset, isActive(&Call)) : IsUnset, &Call));
    if (!Callee || Callee->isDeclaration()) {
      Value *IsRebuilt = Runtime.isRebuilt(At, *Call.getCalledOperand());
      if (IsNumber)
        Runtime.call(At, Call, "use", At.getVoidTy(),
                     At.CreateSelect(IsRebuilt, At.getInt64(0), Token));
      At.SetInsertPoint(rarely(IsRebuilt, &*At.GetInsertPoint()));
    }
    pass(At, Call, Callee, Index, Argument);
  }
}

void UnsetFlow::followReturn(ReturnInst &Return) {
  if (Return.getParent()->getTerminatingMustTailCall())
    return;
  Value *Result = Return.getReturnValue();
  if (Result &&
      (Code.getName() == "main" || Result->getType()->isPointerTy())) {
    use(Return, Result);
  } else if (Result && Values.mayBeUnset(Result)) {
    // A caller that ignores the result leaves the last token in place.
    Value *Origin = Values.originOf(Result);
    IRBuilder<> At(&Return);
    Value *IsUnset = At.CreateIsNotNull(Origin);
    At.SetInsertPoint(rarely(At.CreateOr(IsUnset, isActive(&Return)), &Return));
    pass(At, Return, &Code, std::nullopt, Result);
    if (!Code.hasLocalLinkage() || isCalledThroughPointer(Code))
      pass(At, Return, nullptr, std::nullopt, Result);
  }
  if (Visible.empty())
    return;
  IRBuilder<> At(rarely(isActive(&Return), &Return));
  for (const auto &[Variable, Size] : Visible)
    Runtime.call(At, Return, "forget", At.getVoidTy(),
                 {Variable, At.getInt64(Size)});
}

void UnsetFlow::follow(Instruction &Step) {
  auto *Call = dyn_cast<CallBase>(&Step);
  if (Value *Pointer = getLoadStorePointerOperand(&Step)) {
    use(Step, Pointer);
    if (auto *Store = dyn_cast<StoreInst>(&Step))
      followStore(*Store);
  } else if (auto *Return = dyn_cast<ReturnInst>(&Step)) {
    followReturn(*Return);
  } else if (isBlindUpdate(Step)) {
    followUpdate(cast<AtomicRMWInst>(Step));
  } else if (!Call) {
    if (Step.isTerminator() ||
        isa<AtomicRMWInst, AtomicCmpXchgInst, AllocaInst>(Step))
      for (Value *Operand : Step.operands())
        use(Step, Operand);
  } else if (const auto Kind = markOf(Step)) {
    followMark(*Call, *Kind);
  } else if (isa<MemIntrinsic>(Step) || isMemoryCopy(*Call)) {
    followBulk(*Call);
  } else if (Call->getIntrinsicID() == Intrinsic::lifetime_end) {
    // The variable's place in the frame may go to another.
    if (auto *const Dying = Visible.find(baseOf(*std::prev(Call->arg_end())));
        Dying != Visible.end())
      forget(Step, Dying->first, IRBuilder<>(&Step).getInt64(Dying->second));
  } else if (!Values.isComputation(*Call) && !isa<AssumeInst>(Step)) {
    followCall(*Call);
  }
}

std::vector<LoadInst *> UnsetFlow::run(ArrayRef<Instruction *> Steps,
                                       const LoadTokens &Loads) {
  for (Argument &Parameter : Code.args())
    if (Parameter.hasByValAttr())
      Visible[&Parameter] =
          Layout.getTypeAllocSize(Parameter.getParamByValType());
  for (Instruction *Step : Steps)
    if (auto *Variable = dyn_cast<AllocaInst>(Step);
        Variable && Variable->isStaticAlloca() &&
        memoryAt(Variable) != Memory::Ignored)
      Visible[Variable] =
          Variable->getAllocationSize(Layout)->getKnownMinValue();
  const auto Sweep = [&](auto Visit) {
    Active = nullptr;
    for (Instruction *Step : Steps) {
      Visit(*Step);
      if (Step->isTerminator() || Step->mayWriteToMemory())
        Active = nullptr;
    }
  };
  addParameters();
  Sweep([&](Instruction &Step) {
    if (auto *Load = dyn_cast<LoadInst>(&Step))
      addLoad(*Load, Loads.lookup(Load));
    else if (auto *Call = dyn_cast<CallBase>(&Step))
      addResult(*Call);
  });
  Variables.spread();
  Sweep([this](Instruction &Step) { follow(Step); });
  Values.finish();
  Variables.finish();
  checkUses(Uses, !Runtime.avoidsBranches(),
            [this](IRBuilder<> &At, Value *Token, const Instruction &By) {
              Runtime.call(At, By, "use", At.getVoidTy(), Token);
            });
  Arguments.Seen.insert(&Code);
  return Variables.ShadowLoads;
}

} // namespace

void addTokenFor(LoadInst &Load, LoadTokens &Into) {
  if (!canBeUnset(Load.getType(), Load.getDataLayout()))
    return;
  IRBuilder<> At(Load.getNextNode());
  Into[&Load] = At.Insert(new FreezeInst(At.getInt64(0)));
}

std::vector<Function *> callersFirst(ArrayRef<Function *> Functions) {
  DenseSet<Function *> Left(Functions.begin(), Functions.end());
  std::vector<Function *> Ordered;
  const std::function<void(Function *)> Add = [&](Function *Code) {
    if (!Left.erase(Code))
      return;
    if (Code->hasLocalLinkage())
      for (User *By : Code->users())
        if (auto *Call = dyn_cast<CallBase>(By))
          Add(Call->getFunction());
    Ordered.push_back(Code);
  };
  for_each(Functions, Add);
  return Ordered;
}

std::vector<LoadInst *> followUnsetValues(Function &Code,
                                          const LoadTokens &Loads,
                                          UnsetRuntime &Runtime,
                                          UnsetArguments &Arguments,
                                          FunctionAnalysisManager &Facts) {
  gatherVariables(Code);
  const std::vector<SelectInst *> Choices = tieChoicesToConditions(Code);
  std::vector<Instruction *> Steps;
  for (BasicBlock *Block : ReversePostOrderTraversal(&Code))
    append_range(Steps, make_pointer_range(*Block));
  const std::vector<LoadInst *> ShadowLoads =
      UnsetFlow(Code, Runtime, Arguments,
                Facts.getResult<TargetLibraryAnalysis>(Code))
          .run(Steps, Loads);
  for (SelectInst *Choice : Choices) {
    Choice->replaceAllUsesWith(Choice->getTrueValue());
    Choice->eraseFromParent();
  }
  return ShadowLoads;
}

} // namespace ompxray::pass
