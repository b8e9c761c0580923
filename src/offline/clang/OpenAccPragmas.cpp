#include "OpenAccPragmas.h"

#include <clang/Lex/Pragma.h>
#include <llvm/Support/Regex.h>

using namespace clang;

namespace ompxray::outline {
namespace {

/// The tokens of the OpenMP directive.
class StandIn {
public:
  StandIn(Preprocessor &Macros, SourceLocation Begin)
      : Macros(Macros), Begin(Begin) {
    addAnnotation(tok::annot_pragma_openmp, Begin);
  }

  void addWord(StringRef Text) {
    Token &Word = add(tok::raw_identifier);
    Macros.CreateString(Text, Word, Begin, Begin);
    Macros.LookUpIdentifierInfo(Word);
  }
  Token &add(tok::TokenKind Kind) {
    Token &New = All.emplace_back();
    New.startToken();
    New.setKind(Kind);
    New.setLocation(Begin);
    return New;
  }
  void addDependence(ArrayRef<Token> Item) {
    if (Item.empty() || (Item.size() == 1 && Item[0].is(tok::kw_this)))
      return;
    addWord("depend");
    add(tok::l_paren);
    addWord("in");
    add(tok::colon);
    llvm::append_range(All, Item);
    add(tok::r_paren);
  }
  /// Directives.cpp tells by its place that a macro makes part of it.
  void moveIntoMacro(SourceLocation At) { All[0].setLocation(At); }

  void enter(SourceLocation End) {
    addAnnotation(tok::annot_pragma_openmp_end, End);
    auto Kept = std::make_unique<Token[]>(All.size());
    llvm::copy(All, Kept.get());
    Macros.EnterTokenStream(std::move(Kept), All.size(), true, false);
  }

private:
  void addAnnotation(tok::TokenKind Kind, SourceLocation At) {
    add(Kind).setLocation(At);
  }

  Preprocessor &Macros;
  const SourceLocation Begin;
  std::vector<Token> All;
};

StringRef wordOf(const Token &Word) {
  return Word.getIdentifierInfo() ? Word.getIdentifierInfo()->getName() : "";
}

void addListItems(ArrayRef<Token> Given, StandIn &Into) {
  static const llvm::Regex HasList(
      "^(p?copy.*|present.*|.*create|delete|self|host|device|deviceptr|"
      "use_device|attach|detach|.*private|reduction)$");
  bool IsInList = false;
  int Depth = 0;
  for (std::size_t Next = 0, First = 0; Next < Given.size(); ++Next) {
    const Token &Word = Given[Next];
    Depth -= Word.isOneOf(tok::r_paren, tok::r_square);
    if (!Depth && Word.getLocation().isMacroID())
      Into.moveIntoMacro(Word.getLocation());
    if (IsInList &&
        (Depth == 1 ? Word.is(tok::comma) : Word.is(tok::r_paren) && !Depth))
      Into.addDependence(Given.slice(First, Next - First));
    if (!Depth && Word.isNot(tok::l_paren))
      IsInList = HasList.match(wordOf(Word));
    if (Depth == 1 ? Word.isOneOf(tok::comma, tok::colon) : !Depth)
      First = Next + 1;
    Depth += Word.isOneOf(tok::l_paren, tok::l_square);
  }
}

class OpenAccHandler final : public PragmaHandler, public PPCallbacks {
public:
  explicit OpenAccHandler(Preprocessor &Macros)
      : PragmaHandler("acc"), Macros(Macros) {}

private:
  // The parser has put handlers of its own under these names by now. It takes
  // ours away in the end, since handlers go by their names alone.
  void FileChanged(SourceLocation, FileChangeReason, SrcMgr::CharacteristicKind,
                   FileID) override {
    if (std::exchange(IsInPlace, true))
      return;
    for (PragmaHandler *Own :
         std::initializer_list<PragmaHandler *>{this, &OfOpenMp}) {
      Macros.RemovePragmaHandler(Own);
      Macros.AddPragmaHandler(Own);
    }
  }

  void HandlePragma(Preprocessor &, PragmaIntroducer Introducer,
                    Token &) override {
    std::vector<Token> Given;
    Token Last;
    for (Macros.Lex(Last); Last.isNot(tok::eod); Macros.Lex(Last))
      Given.push_back(Last);
    const StringRef Word = Given.empty() ? "" : wordOf(Given[0]);
    const auto IsOneOf = [Word](auto... Names) {
      return ((Word == Names) || ...);
    };
    StandIn Directive(Macros, Introducer.Loc);
    if (IsOneOf("parallel", "kernels", "serial")) {
      Directive.addWord("target");
    } else if (IsOneOf("enter", "exit", "update", "wait")) {
      Directive.addWord("taskwait");
    } else if (IsOneOf("data", "host_data", "loop", "atomic")) {
      Directive.addWord("task");
      Directive.addWord("default");
      Directive.add(tok::l_paren);
      Directive.addWord("shared");
      Directive.add(tok::r_paren);
    } else {
      return;
    }
    addListItems(Given, Directive);
    Directive.enter(Last.getLocation());
  }

  Preprocessor &Macros;
  EmptyPragmaHandler OfOpenMp{"omp"};
  bool IsInPlace = false;
};

} // namespace

void readOpenAccAsOpenMp(Preprocessor &Macros) {
  Macros.addPPCallbacks(std::make_unique<OpenAccHandler>(Macros));
}

} // namespace ompxray::outline
