// flang's device code calls these two functions of the GPU runtime, which the
// CPU device lacks. With these stand-ins, serial target regions run.

// NOLINTBEGIN: the runtime's names
int __kmpc_target_init(void) { return -1; }
void __kmpc_target_deinit(void) {}
// NOLINTEND
