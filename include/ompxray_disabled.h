/* The functions of ompxray.h when OMPXRAY_DISABLE is defined. Include that. */
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wunused-parameter"

OMPXRAY_API int ompx_fdump_mapping_tables(FILE *stream, int device,
                                          ompx_format_t format) {
  return 0;
}

OMPXRAY_API int ompx_get_mappings(int device, ompx_mapping_t *mappings,
                                  size_t capacity) {
  return 0;
}

OMPXRAY_API int ompx_query_pointer(const void *pointer, int device,
                                   ompx_pointer_info_t *info) {
  return OMPX_ERROR_UNAVAILABLE;
}

OMPXRAY_API int ompx_describe_pointer(const void *pointer, int device,
                                      char *buffer, size_t capacity) {
  if (capacity)
    buffer[0] = '\0';
  return 0;
}

OMPXRAY_API int ompx_validate_pointer(const void *pointer, int device,
                                      const char *name) {
  return 0;
}

OMPXRAY_API int ompx_symbolize_device_address(const void *address, int device,
                                              ompx_symbol_t *symbol) {
  return OMPX_ERROR_UNAVAILABLE;
}

OMPXRAY_API int ompx_get_unmapped_sections(ompx_unmapped_section_t *sections,
                                           size_t capacity) {
  return 0;
}

OMPXRAY_API int ompx_report_unmapped_sections(FILE *stream,
                                              ompx_format_t format) {
  return 0;
}

OMPXRAY_API int ompx_set_finding_callback(ompx_finding_callback_t callback,
                                          void *user_data) {
  return 0;
}

OMPXRAY_API int ompx_ignore_range(const void *address, size_t size,
                                  const char *kind) {
  return 0;
}

OMPXRAY_API int ompx_name_range(const void *address, size_t size,
                                const char *name) {
  return 0;
}

OMPXRAY_API int ompx_validate_captures(const void *object, size_t size,
                                       const char *name, int device,
                                       ompx_finding_callback_t visit,
                                       void *user_data) {
  return 0;
}

OMPXRAY_API int ompx_print_captures(FILE *stream, const void *object,
                                    size_t size, const char *name, int device) {
  return 0;
}

#pragma GCC diagnostic pop
