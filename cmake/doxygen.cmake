# The `doxygen` target writes the reference to html/ in the build folder, and fails on a warning.

find_package(Doxygen QUIET)
if(DOXYGEN_FOUND)
  set(DOXYGEN_BUILTIN_STL_SUPPORT YES)
  set(DOXYGEN_EXCLUDE_PATTERNS */generated/*)
  set(DOXYGEN_EXCLUDE_SYMBOLS clarica::detail clarica::detail::* CLARICA_HAS_CXX20)
  set(DOXYGEN_HAVE_DOT NO)
  set(DOXYGEN_JAVADOC_AUTOBRIEF YES)
  set(DOXYGEN_MACRO_EXPANSION YES)
  set(DOXYGEN_PREDEFINED CLARICA_FLATTEN= CLARICA_KERNEL= CLARICA_UNROLL= CLARICA_HAS_CXX20)
  set(DOXYGEN_QUIET YES)
  set(DOXYGEN_STRIP_FROM_INC_PATH ${PROJECT_SOURCE_DIR}/include)
  set(DOXYGEN_STRIP_FROM_PATH ${PROJECT_SOURCE_DIR}/include)
  set(DOXYGEN_WARN_AS_ERROR FAIL_ON_WARNINGS)
  set(DOXYGEN_DISTRIBUTE_GROUP_DOC YES)
  doxygen_add_docs(doxygen ${PROJECT_SOURCE_DIR}/include ${PROJECT_SOURCE_DIR}/cmake/reference.dox
                   COMMENT "Writing the reference to ${PROJECT_BINARY_DIR}/html")
endif()
