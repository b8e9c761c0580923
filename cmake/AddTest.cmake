# ompxray_add_test(NAME name COMMAND program [args...] [OPTIONS name=value...]
#                  [WORKING_DIRECTORY folder])
#
# As add_test, with the program under ompxray. The test also fails on a warning,
# unless OPTIONS has another fail-on, and if no launch was checked.
function(ompxray_add_test)
  cmake_parse_arguments(PARSE_ARGV 0 test "" "NAME;WORKING_DIRECTORY" "COMMAND;OPTIONS")
  if(NOT test_NAME OR NOT DEFINED test_COMMAND OR test_UNPARSED_ARGUMENTS)
    message(FATAL_ERROR "ompxray_add_test takes NAME, COMMAND, OPTIONS and WORKING_DIRECTORY, "
                        "and needs the first two")
  endif()
  list(POP_FRONT test_COMMAND program)
  if(TARGET "${program}")
    set(program "$<TARGET_FILE:${program}>")
  endif()
  list(TRANSFORM test_OPTIONS PREPEND --)
  add_test(NAME "${test_NAME}" WORKING_DIRECTORY "${test_WORKING_DIRECTORY}"
           COMMAND ompxray::launcher --fail-on=warning ${test_OPTIONS} -- "${program}" ${test_COMMAND})
  set_tests_properties("${test_NAME}" PROPERTIES FAIL_REGULAR_EXPRESSION "NO LAUNCH WAS CHECKED")
endfunction()
