#include "Declarations.h"

#include <clang/AST/Attr.h>
#include <clang/Basic/SourceManager.h>

namespace ompxray::outline {

Declarations::Declarations(const Spelling &Source, const CallGraph &Calls)
    : Source(Source), Calls(Calls),
      Mangler(const_cast<ASTContext &>(Source.AST)) {
  collect(*Source.AST.getTranslationUnitDecl());
}

void Declarations::collect(const DeclContext &Scope) {
  for (const Decl *Declared : Scope.decls()) {
    if (Calls.isSystems(*Declared) || Declared->isTemplated())
      continue;
    if (const auto *Static = dyn_cast<VarDecl>(Declared))
      Statics.push_back(Static);
    else if (const auto *Member = dyn_cast<FieldDecl>(Declared))
      nameOf(*Member);
    else if (isa<NamespaceDecl, LinkageSpecDecl, RecordDecl>(Declared))
      collect(*cast<DeclContext>(Declared));
  }
}

std::string Declarations::keyOf(const NamedDecl &Declared) {
  const auto *Variable = dyn_cast<VarDecl>(&Declared);
  const bool IsLocal = Variable && Variable->isLocalVarDeclOrParm() &&
                       !Variable->hasExternalStorage();
  if (!IsLocal && Declared.isExternallyVisible())
    if (std::string Name = Mangler.getName(&Declared); !Name.empty())
      return json::fixUTF8(Name);
  const std::string Number =
      "#" + std::to_string(
                Numbers.try_emplace(Declared.getCanonicalDecl(), Numbers.size())
                    .first->second);
  const SourceManager &Files = Source.AST.getSourceManager();
  return IsLocal && !Variable->isStaticLocal()
             ? Number
             : json::fixUTF8(Files.getFileEntryRefForID(Files.getMainFileID())
                                 ->getName()) +
                   Number;
}

std::string Declarations::nameOf(const FieldDecl &Member) {
  std::string Name = json::fixUTF8(Member.getParent()->getName()) +
                     "::" + json::fixUTF8(Member.getName());
  if (Member.getAccess() != AS_private && Member.getAccess() != AS_protected &&
      !Member.isBitField())
    PublicMembers.insert(Name);
  return Name;
}

std::int64_t Declarations::sizeOf(QualType Of) const {
  return Of->isDependentType() || Of->isIncompleteType() ||
                 !Of->isObjectType() || Of->isPlaceholderType() ||
                 !Of->isConstantSizeType()
             ? 0
             : Source.AST.getTypeSizeInChars(Of).getQuantity();
}

std::int64_t Declarations::pointeeSizeOf(QualType Of) const {
  Of = Of.getNonReferenceType();
  return Of->isPointerType() ? sizeOf(Of->getPointeeType()) : 0;
}

json::Object Declarations::describe(const VarDecl &Variable,
                                    unsigned ScopeEnd) {
  const QualType Of = Variable.getType();
  std::string Name;
  llvm::raw_string_ostream Out(Name);
  PrintingPolicy Plainly = Source.AST.getPrintingPolicy();
  Plainly.SuppressUnwrittenScope = true;
  if (Variable.isLocalVarDeclOrParm())
    Out << Variable.getName();
  else
    Variable.printQualifiedName(Out, Plainly);
  return json::Object{
      {"Key", keyOf(Variable)},
      {"Name", Variable.isImplicit() ? "" : json::fixUTF8(Name)},
      {"What", Of->isReferenceType() ? "Reference"
               : Of->isScalarType()  ? "Scalar"
                                     : "Aggregate"},
      {"Scope", json::Array{Source.offsetOf(Variable.getLocation()), ScopeEnd}},
      {"PointeeSize", pointeeSizeOf(Of)},
      {"IsStatic", Variable.hasGlobalStorage()},
      {"IsDeclaredTarget",
       OMPDeclareTargetDeclAttr::isDeclareTargetDeclaration(&Variable).value_or(
           OMPDeclareTargetDeclAttr::MT_Link) !=
           OMPDeclareTargetDeclAttr::MT_Link}};
}

void Declarations::describe(const FunctionDecl &Function,
                            const Variables &Names, json::Object &Into) {
  const auto *Method = dyn_cast<CXXMethodDecl>(&Function);
  const bool IsLambda = Method && Method->getParent()->isLambda();
  const bool HasObject = Method && Method->isImplicitObjectMemberFunction();
  json::Array All;
  // In a lambda, `this` is that of the function around it.
  if (HasObject)
    All.push_back(json::Object{
        {"Key", IsLambda ? "closure" : "this"},
        {"Name", IsLambda ? "" : "this"},
        {"Scope", json::Array{0, Source.endOf(*Function.getBody())}},
        {"PointeeSize", pointeeSizeOf(Method->getThisType())}});
  for (const auto &[Local, End] : Names.Locals)
    All.push_back(describe(*Local, End));
  const SourceManager &Files = Source.AST.getSourceManager();
  Into["VisibleStatics"] =
      llvm::find_if(Statics,
                    [&](const VarDecl *Static) {
                      return !Files.isBeforeInTranslationUnit(
                          Static->getLocation(), Function.getLocation());
                    }) -
      Statics.begin();
  Into["Key"] = keyOf(Function);
  Into["Class"] = Method ? json::fixUTF8(Method->getParent()->getName()) : "";
  Into["Variables"] = std::move(All);
  Into["ArgumentCount"] = Function.getNumParams() + HasObject;
  Into["IsVirtual"] = Method && Method->isVirtual();
  Into["IsNested"] = IsLambda;
}

void Declarations::describeUnit(json::Object &Into) {
  json::Array All;
  for (const VarDecl *Static : Statics)
    All.push_back(describe(*Static, 0));
  Into["Statics"] = std::move(All);
  Into["PublicMembers"] = json::Array(PublicMembers);
}

} // namespace ompxray::outline
