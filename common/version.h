#ifndef COMMON_VERSION_H
#define COMMON_VERSION_H

/* The Makefile defines both; these stand in for tools that compile a file on its own. */
#ifndef PROJECT_VERSION
#define PROJECT_VERSION "unknown"
#endif
#ifndef BUILD_FLAGS
#define BUILD_FLAGS "unknown"
#endif

#endif
