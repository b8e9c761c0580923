// Writes and reads the structs of findings/Remedy.h, by the members that each
// lists. A member that has its default value is left out.
#include "report/JsonRecords.h"

namespace ompxray {
namespace {

/// Lists a place's members as a remedy's structs do.
void visitMembers(Place &Where, auto Member) {
  Member("file", Where.File);
  Member("line", Where.Line);
  Member("column", Where.Column);
  Member("function", Where.Function);
  Member("directory", Where.Folder);
}
void visitMembers(CompileUnit &Unit, auto Member) {
  Member("directory", Unit.Folder);
  Member("file", Unit.File);
  Member("producer", Unit.Producer);
}
template <class Struct>
auto visitMembers(Struct &Whole, auto Member) -> decltype(Whole.visit(Member)) {
  Whole.visit(Member);
}

template <class T>
concept HasMembers =
    std::is_same_v<T, Place> || std::is_same_v<T, CompileUnit> ||
    requires(T Value) { Value.visit([](const char *, auto &) {}); };
template <class T>
concept IsList = std::is_same_v<T, std::vector<typename T::value_type>>;

template <class T> Json stored(const T &Value) {
  if constexpr (HasMembers<T>) {
    Json Fields = Json::object();
    T Visited = Value; // One visit serves reading and writing, so is not const.
    visitMembers(Visited,
                 [&Fields]<class Part>(const char *Name, const Part &Member) {
                   if (Json Own = stored(Member); Own != stored(Part{}))
                     Fields[Name] = std::move(Own);
                 });
    return Fields;
  } else if constexpr (IsList<T>) {
    Json Elements = Json::array();
    for (const auto &Element : Value)
      Elements.push_back(stored(Element));
    return Elements;
  } else {
    return Value;
  }
}

template <class T> void restore(const nlohmann::json &From, T &Into) {
  if constexpr (HasMembers<T>)
    visitMembers(Into, [&From](const char *Name, auto &Member) {
      if (From.contains(Name))
        restore(From[Name], Member);
    });
  else if constexpr (IsList<T>)
    for (const nlohmann::json &Element : From)
      restore(Element, Into.emplace_back());
  else
    From.get_to(Into);
}

template <class... Changes>
bool restoreChange(const nlohmann::json &From, std::variant<Changes...> &Into) {
  const std::string Kind = From.value("kind", "");
  return ((Kind == Changes::Kind &&
           (restore(From, Into.template emplace<Changes>()), true)) ||
          ...);
}

} // namespace

Json remedyJson(const Remedy &Facts) {
  Json Fields = std::visit(
      [](const auto &Needed) {
        Json Own{{"kind", Needed.Kind}};
        Own.update(stored(Needed));
        return Own;
      },
      Facts.Needed);
  Fields.update(stored(Facts));
  return Fields;
}

std::shared_ptr<const Remedy> remedyIn(const nlohmann::json &Fields) {
  auto Facts = std::make_shared<Remedy>();
  restore(Fields, *Facts);
  return restoreChange(Fields, Facts->Needed) ? Facts : nullptr;
}

} // namespace ompxray
