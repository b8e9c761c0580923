// What the expressions of one statement read, write and call.
#pragma once

#include "StorageNames.h"

namespace ompxray::outline {

class UseFinder {
public:
  UseFinder(const Spelling &Source, const CallGraph &Calls, StorageNames &Names)
      : Source(Source), Calls(Calls), Names(Names) {}

  /// Takes in an expression whose value goes anywhere. It may be null.
  void evaluate(const Stmt *Value);
  void declare(const VarDecl &Variable);
  void initialize(const CXXCtorInitializer &Given);
  /// Takes in the end of an object's life.
  void destroy(QualType Of, const std::string &Storage);
  /// Takes in a range-based loop's use of the elements.
  void iterate(const Expr &Range, QualType Element);

  /// The storage of an lvalue, or of what a pointer leads to. Both take in what
  /// is evaluated on the way there.
  std::string place(const Expr &Lvalue);
  std::string pointee(const Expr &Pointer);

  /// How many of the uses so far are of that storage.
  unsigned countOf(StringRef Storage) const;
  /// Sets a Statement's Uses, Calls, Named and RunsUnknownCode.
  void addTo(json::Object &Statement);

  /// Use::Type.
  static std::string typeNameOf(QualType Of);

private:
  enum Access : std::uint8_t { Reads = 1, Writes = 2, Escapes = 4 };
  struct Use {
    std::string Storage, Type;
    unsigned How;
  };
  struct Object {
    std::string Text, Storage;
  };

  void add(std::string Storage, QualType Of, unsigned How);
  /// Suffix makes a pointer of a container.
  void name(const Expr &Array, StringRef Suffix = "",
            const Expr *Element = nullptr);
  std::string placeOfMember(const MemberExpr &Member);
  /// For v[i], v.data() and their kin of the standard library; else empty.
  std::optional<std::string> elementsOf(const Expr &Value);
  /// Empty if the pointer is not computed from one that has a name.
  std::optional<std::string> knownPointee(const Expr &Pointer);
  /// Takes in a pointer of which only the value matters, or any other operand.
  void compare(const Expr &Operand);
  void construct(const Expr &Value, const Object &Made);
  void call(const CallExpr &Call);
  /// Callee is null for a call through a pointer.
  void call(const FunctionDecl *Callee, ArrayRef<const Expr *> Arguments,
            const Object &On);
  /// Returns the storage that the argument gives the callee.
  std::string pass(const Expr &Argument, unsigned How);

  const Spelling &Source;
  const CallGraph &Calls;
  StorageNames &Names;
  std::vector<Use> Uses;
  json::Array Called, Named;
  bool RunsUnknownCode = false;
};

} // namespace ompxray::outline
