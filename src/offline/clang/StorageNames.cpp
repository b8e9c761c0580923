#include "StorageNames.h"

#include "Allocations.h"

namespace ompxray::outline {
namespace {

const VarDecl *variableNamedBy(const Expr *Name) {
  const auto *Found = Name && isa<DeclRefExpr>(Name->IgnoreParenImpCasts())
                          ? dyn_cast_or_null<VarDecl>(rootOf(Name))
                          : nullptr;
  return Found ? Found->getCanonicalDecl() : nullptr;
}

} // namespace

StorageNames::StorageNames(const Spelling &Source, const CallGraph &Calls)
    : Source(Source), Calls(Calls) {
  for (const FunctionDecl *Function : Calls.outlined())
    countChangesIn(*Function);
}

void StorageNames::countChangesIn(const FunctionDecl &Function) {
  const Variables Names(Source, Function);
  for (const auto &[Local, End] : Names.Locals)
    ByVariable.insert({Local, {}});
  for (const Variables::Mention &Use : Names.Mentions)
    if (const auto *Variable = dyn_cast<VarDecl>(Use.Root))
      ByVariable[Variable->getCanonicalDecl()].All +=
          Use.MayChange && Use.Path == Variable->getName();
  forEachWithin(*Function.getBody(), [this](const Stmt &Step) {
    const auto *Both = dyn_cast<BinaryOperator>(&Step);
    const auto *Call = dyn_cast<CallExpr>(&Step);
    if (const VarDecl *Target = variableNamedBy(targetOf(Step))) {
      if (!Both || Both->getOpcode() != BO_Assign)
        ++ByVariable[Target].Steps;
      else if (Target->getType()->isPointerType())
        ByVariable[Target].Allocations += isNewMemory(Source, *Both->getRHS());
    } else if (Call && nameOfCallee(*Call) == "posix_memalign") {
      if (const auto *Slot =
              dyn_cast<UnaryOperator>(Call->getArg(0)->IgnoreParenCasts());
          Slot && variableNamedBy(Slot->getSubExpr()))
        ++ByVariable[variableNamedBy(Slot->getSubExpr())].Allocations;
    }
  });
}

std::string StorageNames::of(const ValueDecl &Variable) {
  const std::string Name = Variable.getNameAsString();
  return Variable.getParentFunctionOrMethod()
             ? Name + "@" +
                   std::to_string(Variable.getLocation().getRawEncoding())
             : Name;
}

std::string StorageNames::pointeeOf(const VarDecl &Variable) const {
  const auto Defined = Pointees.find(&Variable);
  return Defined == Pointees.end() ? of(Variable) + "*" : Defined->second;
}

bool StorageNames::keepsItsArray(const VarDecl &Variable) const {
  const Changes Seen = ByVariable.lookup(&Variable);
  return Variable.hasLocalStorage() &&
         (Variable.getType()->isReferenceType() || Seen.All == Seen.Steps);
}

std::string StorageNames::boundPartOf(const ParmVarDecl &Parameter) const {
  const QualType Of = Parameter.getType();
  if (Of->isRecordType())
    return of(Parameter);
  return (Of->isPointerType() || Of->isReferenceType()) &&
                 keepsItsArray(Parameter)
             ? of(Parameter) + "*"
             : "";
}

bool StorageNames::ownsItsArray(const VarDecl &Variable) const {
  if (isa<ParmVarDecl>(Variable))
    return false;
  if (const auto *Class = Variable.getType()->getAsCXXRecordDecl())
    return Class->isInStdNamespace() && Class->getName() == "vector";
  const Changes Seen = ByVariable.lookup(&Variable);
  const Expr *First = Variable.getAnyInitializer();
  return Variable.getType()->isPointerType() &&
         Seen.All == Seen.Steps + Seen.Allocations &&
         (!First || isNewMemory(Source, *First));
}

json::Array StorageNames::unshared() const {
  llvm::DenseSet<const VarDecl *> InInitializers;
  for (const Decl *Declared : Source.AST.getTranslationUnitDecl()->decls())
    if (const auto *Global = dyn_cast<VarDecl>(Declared);
        Global && Global->getInit())
      forEachWithin(*Global->getInit(), [&](const Stmt &Step) {
        InInitializers.insert(variableNamedBy(dyn_cast<Expr>(&Step)));
      });
  json::Array Found;
  for (const auto &[Variable, Seen] : ByVariable) {
    const bool IsLocal = Variable->getParentFunctionOrMethod() != nullptr;
    if (!IsLocal &&
        (InInitializers.contains(Variable) ||
         (Variable->isExternallyVisible() && !Calls.isWholeProgram())))
      continue;
    if (!IsLocal)
      Found.push_back(of(*Variable));
    if (ownsItsArray(*Variable))
      Found.push_back(of(*Variable) + "*");
  }
  return Found;
}

} // namespace ompxray::outline
