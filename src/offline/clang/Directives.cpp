#include "Directives.h"

#include <clang/AST/OpenMPClause.h>
#include <clang/Basic/SourceManager.h>
#include <clang/Lex/Lexer.h>

namespace ompxray::outline {
namespace {

/// As OpenMP 5.2 spells it, with spaces where 6.0 has underscores.
StringRef nameOf(OpenMPDirectiveKind Kind) {
#if LLVM_VERSION_MAJOR >= 21
  return getOpenMPDirectiveName(Kind, 52);
#else
  return getOpenMPDirectiveName(Kind);
#endif
}

/// The tokens of a #pragma. The tree says where clauses and items begin, but
/// does not always say where they end, or how they are spelled.
class PragmaTokens {
public:
  PragmaTokens(const Spelling &Source, const OMPExecutableDirective &Directive)
      : Text(Source.AST.getSourceManager().getBufferData(
            Source.AST.getSourceManager().getFileID(Directive.getBeginLoc()))) {
    const unsigned Begin = Source.beginOf(Directive),
                   End = Source.offsetOf(Directive.getEndLoc());
    Lexer Raw(Directive.getBeginLoc().getLocWithOffset(-Begin),
              Source.AST.getLangOpts(), Text.begin(), Text.begin() + Begin,
              Text.end());
    for (Token Next;
         Raw.LexFromRawLexer(Next),
         Next.isNot(tok::eof) && Source.offsetOf(Next.getLocation()) < End;) {
      // A token includes a line continuation that it directly follows.
      const StringRef Whole =
          Text.substr(Source.offsetOf(Next.getLocation()), Next.getLength());
      All.push_back(Whole.ltrim("\\\r\n"));
    }
  }

  /// The tokens that end after Begin, and at or before End.
  ArrayRef<StringRef> within(unsigned Begin, unsigned End) const {
    return ArrayRef(All)
        .drop_while([&](StringRef Next) { return endOf(Next) <= Begin; })
        .take_while([&](StringRef Next) { return endOf(Next) <= End; });
  }
  /// Of the last token before an offset that is no comma.
  unsigned endBefore(unsigned Offset) const {
    ArrayRef<StringRef> Before = within(0, Offset);
    while (Before.back() == ",")
      Before = Before.drop_back();
    return endOf(Before.back());
  }
  unsigned beginOf(StringRef Token) const {
    return Token.begin() - Text.begin();
  }
  unsigned endOf(StringRef Token) const { return Token.end() - Text.begin(); }

  bool isOpenAcc() const { return All.size() > 2 && All[2] == "acc"; }
  /// With a blank in place of each byte that is not ASCII.
  std::string asciiText() const {
    std::string Whole(All.front().begin(), All.back().end());
    std::ranges::replace_if(
        Whole, [](char Byte) { return !llvm::isASCII(Byte); }, ' ');
    return Whole;
  }

  json::Object itemOf(ArrayRef<StringRef> Words) const {
    std::string Line;
    for (const auto &[Index, Word] : llvm::enumerate(Words))
      Line.append(Index && Words[Index - 1].end() != Word.begin() ? " " : "")
          .append(Word);
    return json::Object{
        {"Where", json::Array{beginOf(Words.front()), endOf(Words.back())}},
        {"Text", json::fixUTF8(Line)}};
  }

private:
  StringRef Text;
  std::vector<StringRef> All;
};

class ClauseOutliner {
public:
  /// End is where the next clause begins, or where the directive ends.
  ClauseOutliner(const Spelling &Source, UseFinder &Storage,
                 const PragmaTokens &Tokens, const OMPClause &Clause,
                 unsigned End)
      : Source(Source), Storage(Storage), Tokens(Tokens), Clause(Clause),
        Begin(Source.offsetOf(Clause.getBeginLoc())),
        End(std::max(Begin, Tokens.endBefore(End))),
        IsOpaque(Clause.getBeginLoc().isMacroID()) {}

  json::Object outline();

private:
  void addModifier(StringRef Word) {
    Modifiers.push_back(json::Object{{"Text", Word}});
  }
  template <class Mapping, class Kinds>
  void addModifiers(const Mapping &Moves, Kinds All);
  void addMapType(const OMPMapClause &Map);
  void addItem(json::Object Written, const Expr &Item);
  void addItems();

  const Spelling &Source;
  UseFinder &Storage;
  const PragmaTokens &Tokens;
  const OMPClause &Clause;
  unsigned Begin, End;
  bool IsOpaque;
  json::Array Modifiers, Items;
};

/// Adds the modifiers of a map, to or from clause.
template <class Mapping, class Kinds>
void ClauseOutliner::addModifiers(const Mapping &Moves, Kinds All) {
  for (const auto Kind : All) {
    const StringRef Word =
        getOpenMPSimpleClauseTypeName(Clause.getClauseKind(), Kind);
    IsOpaque |=
        Word == "iterator" ||
        (Word == "mapper" && Moves.getMapperQualifierLoc().hasQualifier());
    if (Word == "mapper")
      Modifiers.push_back(json::Object{
          {"Text", "mapper(" + Moves.getMapperIdInfo().getAsString() + ")"}});
    else if (Word != "unknown")
      addModifier(Word);
  }
}

void ClauseOutliner::addMapType(const OMPMapClause &Map) {
  if (Map.isImplicitMapType())
    return;
  const StringRef Type =
      getOpenMPSimpleClauseTypeName(Clause.getClauseKind(), Map.getMapType());
  // clang keeps the place of neither the map type nor the colon after it.
  const unsigned FirstItem =
      Map.varlist_empty() ? Begin : Source.beginOf(**Map.varlist_begin());
  for (const StringRef Word : llvm::reverse(Tokens.within(Begin, FirstItem)))
    if (Word == Type)
      return Modifiers.push_back(Tokens.itemOf(Word));
  IsOpaque = true;
  addModifier(Type);
}

json::Object withStorage(json::Object Written, UseFinder &Storage,
                         const Expr &Item) {
  const bool IsSection = isa<ArraySectionExpr>(Item.IgnoreParens());
  Written["Storage"] = Storage.place(Item);
  Written["Type"] = UseFinder::typeNameOf(
      IsSection ? ArraySectionExpr::getBaseOriginalType(&Item)
                : Item.getType());
  Written["IsScalar"] =
      isa<DeclRefExpr>(Item) && Item.getType()->isScalarType();
  return Written;
}

void ClauseOutliner::addItem(json::Object Written, const Expr &Item) {
  Items.push_back(withStorage(std::move(Written), Storage, Item));
}

void ClauseOutliner::addItems() {
  const ArrayRef<StringRef> Own = Tokens.within(Begin, End);
  // Sema puts a variable of its own in place of such an expression.
  if (isa<OMPIfClause, OMPDeviceClause>(Clause)) {
    if (!IsOpaque && Own.size() > 3)
      Items.push_back(Tokens.itemOf(Own.drop_front(2).drop_back()));
    return;
  }
  for (const Stmt *Item : Clause.children()) {
    if (!Item || Item->getBeginLoc().isInvalid())
      continue;
    const ArrayRef<StringRef> Words =
        Tokens.within(std::max(Begin, Source.beginOf(*Item)),
                      std::min(End, Source.endOf(*Item)));
    // A macro that makes the whole list hides where its items are.
    const bool IsWritten =
        !Words.empty() && !Source.textOf(cast<Expr>(*Item)).empty();
    if (IsWritten || (!Words.empty() && Item->getBeginLoc().isFileID())) {
      addItem(Tokens.itemOf(Words), cast<Expr>(*Item));
      continue;
    }
    std::string Printed;
    llvm::raw_string_ostream Out(Printed);
    Item->printPretty(Out, nullptr, Source.AST.getPrintingPolicy());
    addItem(json::Object{{"Text", json::fixUTF8(Printed)}}, cast<Expr>(*Item));
    IsOpaque = true;
  }
}

json::Object ClauseOutliner::outline() {
  if (const auto *Map = dyn_cast<OMPMapClause>(&Clause)) {
    addModifiers(*Map, Map->getMapTypeModifiers());
    addMapType(*Map);
  } else if (const auto *To = dyn_cast<OMPToClause>(&Clause)) {
    addModifiers(*To, To->getMotionModifiers());
  } else if (const auto *From = dyn_cast<OMPFromClause>(&Clause)) {
    addModifiers(*From, From->getMotionModifiers());
  } else if (const auto *Depend = dyn_cast<OMPDependClause>(&Clause)) {
    if (Depend->getModifier())
      addModifier("iterator");
    addModifier(getOpenMPSimpleClauseTypeName(Clause.getClauseKind(),
                                              Depend->getDependencyKind()));
  } else if (const auto *If = dyn_cast<OMPIfClause>(&Clause);
             If && If->getColonLoc().isValid()) {
    addModifier(nameOf(If->getNameModifier()));
  } else if (const auto *Device = dyn_cast<OMPDeviceClause>(&Clause);
             Device && Device->getModifier() != OMPC_DEVICE_unknown) {
    addModifier(getOpenMPSimpleClauseTypeName(Clause.getClauseKind(),
                                              Device->getModifier()));
  }
  addItems();
  return json::Object{{"Name", getOpenMPClauseName(Clause.getClauseKind())},
                      {"Where", json::Array{Begin, End}},
                      {"PreviousEnd", Tokens.endBefore(Begin)},
                      {"Modifiers", std::move(Modifiers)},
                      {"Items", std::move(Items)},
                      {"IsOpaque", IsOpaque}};
}

/// For the stand-in of an OpenACC directive.
json::Array dependencesOf(const Spelling &Source, UseFinder &Storage,
                          const OMPExecutableDirective &Directive) {
  json::Array Clauses;
  for (const auto *Clause : Directive.getClausesOfKind<OMPDependClause>()) {
    const Expr &Item = **Clause->varlist_begin();
    const unsigned At = Source.beginOf(Item);
    Clauses.push_back(json::Object{
        {"Items",
         json::Array{withStorage(json::Object{{"Where", json::Array{At, At}}},
                                 Storage, Item)}}});
  }
  return Clauses;
}

} // namespace

json::Object directiveOf(const Spelling &Source, UseFinder &Storage,
                         const OMPExecutableDirective &Directive) {
  SmallVector<StringRef> Words;
  llvm::SplitString(nameOf(Directive.getDirectiveKind()), Words);
  const unsigned Begin = Source.beginOf(Directive);
  json::Object Outline{{"Words", json::Array(Words)},
                       {"Where", json::Array{Begin, Begin}}};
  // _Pragma has its words in a string.
  if (Directive.getBeginLoc().isMacroID() ||
      Directive.getEndLoc().isMacroID() ||
      *Source.AST.getSourceManager().getCharacterData(
          Directive.getBeginLoc()) != '#') {
    Outline["IsInMacro"] = true;
    return Outline;
  }

  const PragmaTokens Tokens(Source, Directive);
  const unsigned End = Source.offsetOf(Directive.getEndLoc());
  Outline["InLastLine"] = End;
  if (Tokens.isOpenAcc()) {
    Outline["OpenAccText"] = Tokens.asciiText();
    Outline["Clauses"] = dependencesOf(Source, Storage, Directive);
    return Outline;
  }
  SmallVector<const OMPClause *> Written;
  for (const OMPClause *Clause : Directive.clauses())
    if (!Clause->isImplicit() &&
        Source.offsetOf(Clause->getBeginLoc()) - Begin < End - Begin)
      Written.push_back(Clause);
  json::Array Clauses;
  for (const auto &[Index, Clause] : llvm::enumerate(Written))
    Clauses.push_back(
        ClauseOutliner(Source, Storage, Tokens, *Clause,
                       Index + 1 == Written.size()
                           ? End
                           : Source.offsetOf(Written[Index + 1]->getBeginLoc()))
            .outline());
  Outline["Clauses"] = std::move(Clauses);
  Outline["Where"] = json::Array{Begin, Tokens.endBefore(End)};
  return Outline;
}

} // namespace ompxray::outline
