#include "UnitOutline.h"

#include "Allocations.h"
#include "Statements.h"

#include <set>

namespace ompxray::outline {
namespace {

json::Array constantsOf(const ASTContext &AST, const Preprocessor &Macros,
                        const PreprocessorFacts &Preprocessed) {
  std::set<std::string> Names;
  for (const IdentifierInfo *Name : Preprocessed.ExpandedMacros)
    if (const MacroDirective *Last = Macros.getLocalMacroDirectiveHistory(Name);
        Last && Last->isDefined() && !Last->getPrevious())
      Names.insert(json::fixUTF8(Name->getName()));
  for (const Decl *Declared : AST.getTranslationUnitDecl()->decls()) {
    if (const auto *Named = dyn_cast<TypeDecl>(Declared);
        Named && Named->isReferenced())
      Names.insert(Named->getNameAsString());
    if (const auto *Enumeration = dyn_cast<EnumDecl>(Declared))
      for (const EnumConstantDecl *Value : Enumeration->enumerators())
        if (Value->isReferenced())
          Names.insert(Value->getNameAsString());
  }
  return json::Array(Names);
}

void addGlobals(const CallGraph &Calls, const DeclContext &Scope,
                std::set<std::string> &Into) {
  for (const Decl *Declared : Scope.decls())
    if (Calls.isSystems(*Declared))
      continue;
    else if (const auto *Global = dyn_cast<VarDecl>(Declared))
      Into.insert(Global->getNameAsString());
    else if (isa<NamespaceDecl, LinkageSpecDecl>(Declared))
      addGlobals(Calls, *cast<DeclContext>(Declared), Into);
}

void addMembers(const CXXRecordDecl &Class, json::Array &Into) {
  for (const FieldDecl *Member : Class.fields())
    Into.push_back(Member->getNameAsString());
  for (const CXXBaseSpecifier &Base : Class.bases())
    if (const CXXRecordDecl *Parent = Base.getType()->getAsCXXRecordDecl())
      addMembers(*Parent, Into);
}

/// FunctionOutline::Definitions.
json::Array definitionsIn(const Spelling &Source,
                          const FunctionDecl &Function) {
  json::Array Found;
  const auto Add = [&](const std::string &Name, QualType Of,
                       const Expr *Value) {
    const Expr *Bare = Value ? Value->IgnoreParenCasts() : nullptr;
    if (Name.empty() || !Bare ||
        !(Of->isIntegerType() || Of->isPointerType() ||
          Of->isReferenceType()) ||
        isa<IntegerLiteral>(Bare) || Bare->HasSideEffects(Source.AST, false))
      return;
    if (const std::string Text = Source.factorOf(*Bare); !Text.empty())
      Found.push_back(json::Object{{"Name", Name}, {"Value", Text}});
  };
  if (const auto *Constructor = dyn_cast<CXXConstructorDecl>(&Function))
    for (const CXXCtorInitializer *Given : Constructor->inits())
      if (const FieldDecl *Member = Given->getMember())
        Add(Member->getNameAsString(), Member->getType(), Given->getInit());
  forEachWithin(*Function.getBody(), [&](const Stmt &Step) {
    if (const auto *Both = dyn_cast<BinaryOperator>(&Step);
        Both && Both->getOpcode() == BO_Assign)
      Add(pathOf(Both->getLHS()), Both->getType(), Both->getRHS());
    else if (const auto *Declarations = dyn_cast<DeclStmt>(&Step))
      for (const Decl *Declared : Declarations->decls())
        if (const auto *Local = dyn_cast<VarDecl>(Declared))
          Add(Local->getNameAsString(), Local->getType(), Local->getInit());
  });
  return Found;
}

class UnitOutliner {
public:
  UnitOutliner(const ASTContext &AST, const Configurations &Builds,
               bool WantsTerms)
      : Files(AST.getSourceManager()), Source(AST), Calls(AST, WantsTerms),
        Storage(Source, Calls), Builds(Builds) {
    if (WantsTerms)
      Declared.emplace(Source, Calls);
  }

  json::Object outline();

private:
  json::Array localsOf(const Variables &Names) const;

  json::Object outlineOf(const FunctionDecl &Function);

  const SourceManager &Files;
  const Spelling Source;
  const CallGraph Calls;
  StorageNames Storage;
  const Configurations &Builds;
  /// Empty unless terms are wanted.
  std::optional<Declarations> Declared;
};

json::Array UnitOutliner::localsOf(const Variables &Names) const {
  json::Array Locals;
  for (const auto &[Local, End] : Names.Locals) {
    const auto *Parameter = dyn_cast<ParmVarDecl>(Local);
    const std::string Own = Local->getType()->isReferenceType()
                                ? Storage.pointeeOf(*Local)
                                : StorageNames::of(*Local);
    Locals.push_back(json::Object{
        {"Name", Local->getNameAsString()},
        {"Scope", json::Array{Source.offsetOf(Local->getLocation()), End}},
        {"Storage", Own},
        {"Pointee", Local->getType()->isPointerType()
                        ? Storage.pointeeOf(*Local)
                    : Local->getType()->isArrayType() ? Own
                                                      : Own + "*"},
        {"IsScalar", Local->getType()->isScalarType()},
        {"Bound", Parameter ? Storage.boundPartOf(*Parameter) : ""}});
  }
  return Locals;
}

json::Object UnitOutliner::outlineOf(const FunctionDecl &Function) {
  const Stmt &Body = *Function.getBody();
  const Variables Names(Source, Function);
  const auto File =
      Files.getFileEntryRefForID(Files.getFileID(Body.getBeginLoc()));
  json::Array Members;
  if (const auto *Method = dyn_cast<CXXMethodDecl>(&Function))
    addMembers(*Method->getParent(), Members);
  json::Object Outline{
      {"Name", Function.getNameAsString()},
      {"Path",
       File && isWrittenOut(Files, Function)
           ? json::fixUTF8(Files.getFileManager().getCanonicalName(*File))
           : ""},
      {"ParameterCount", Function.getNumParams()},
      {"Members", std::move(Members)},
      {"Allocations", allocationsIn(Source, Function, Names)},
      {"Definitions", definitionsIn(Source, Function)},
      {"IsMain", Function.isMain()},
      {"HasOtherCallers", Calls.hasOtherCallers(Function)},
      {"IsSharedTemplate", Calls.isSharedTemplate(Function)},
      {"HasConditionalCode", Builds.varyWithin(Body)},
      {"IsConditional", Builds.isConditional(Body.getBeginLoc())}};
  // The statements say which locals are other names for an array.
  std::optional<TermWriter> Terms;
  if (Declared) {
    Terms.emplace(*Declared);
    Declared->describe(Function, Names, Outline);
  }
  addBody(Source, Calls, Storage, Terms ? &*Terms : nullptr, Function, Outline);
  Outline["Locals"] = localsOf(Names);
  return Outline;
}

json::Object UnitOutliner::outline() {
  json::Array Functions;
  for (const FunctionDecl *Function : Calls.outlined())
    Functions.push_back(outlineOf(*Function));
  std::set<std::string> Globals;
  addGlobals(Calls, *Source.AST.getTranslationUnitDecl(), Globals);
  json::Object Unit{{"Functions", std::move(Functions)},
                    {"Globals", json::Array(Globals)},
                    {"Unshared", Storage.unshared()}};
  if (Declared) {
    json::Array Start;
    TermWriter Terms(*Declared);
    for (const VarDecl *Static : Declared->statics())
      if (Static->isThisDeclarationADefinition())
        Start.push_back(Terms.declare(*Static));
    Unit["Start"] = std::move(Start);
    Declared->describeUnit(Unit);
  }
  return Unit;
}

} // namespace

json::Object outlineOfUnit(const ASTContext &AST, const Preprocessor &Macros,
                           const PreprocessorFacts &Preprocessed,
                           bool WantsTerms) {
  json::Object Outline =
      UnitOutliner(AST, Configurations(Macros, Preprocessed), WantsTerms)
          .outline();
  Outline["Constants"] = constantsOf(AST, Macros, Preprocessed);
  return Outline;
}

} // namespace ompxray::outline
