// A callable that its caller keeps alive, as LLVM's function_ref.
#pragma once

namespace ompxray {

template <class Signature> class FunctionRef;

template <class... Parameters> class FunctionRef<void(Parameters...)> {
public:
  template <class Callable>
  FunctionRef(const Callable &Given) // NOLINT(google-explicit-constructor)
      : Object(&Given), Call([](const void *Own, Parameters... Values) {
          (*static_cast<const Callable *>(Own))(Values...);
        }) {}

  void operator()(Parameters... Values) const { Call(Object, Values...); }

private:
  const void *Object;
  void (*Call)(const void *, Parameters...);
};

} // namespace ompxray
