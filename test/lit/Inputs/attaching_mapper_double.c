// A test double of clang 24's mappers, for programs that clang 22 has compiled.
// What a member points to is pushed as a plain section and an attach item.
// Link it with --wrap=__tgt_push_mapper_component.
#include <stdint.h>

// NOLINTBEGIN: the linker prescribes these names
typedef void Push(void *mapper, void *base, void *begin, int64_t size,
                  int64_t type, void *name);
Push __real___tgt_push_mapper_component;

void __wrap___tgt_push_mapper_component(void *mapper, void *base, void *begin,
                                        int64_t size, int64_t type,
                                        void *name) {
  const int64_t pointerAndObject = 0x10, attach = 0x4000, flags = 0xffff;
  Push *const push = __real___tgt_push_mapper_component;
  if (!(type & pointerAndObject)) {
    push(mapper, base, begin, size, type, name);
    return;
  }
  push(mapper, *(void **)base, begin, size, type & flags & ~pointerAndObject,
       name);
  push(mapper, base, begin, sizeof(void *), attach, name);
}
// NOLINTEND
